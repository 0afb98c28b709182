add_library(halyard_cache STATIC store.cpp)
target_link_libraries(halyard_cache PRIVATE halyard_os halyard_xxhash)
