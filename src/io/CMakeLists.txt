# What the runtime uses of this folder is all in headers.
add_library(halyard_io STATIC text.cpp)
target_link_libraries(halyard_io PUBLIC halyard_os PRIVATE simdutf::simdutf)
