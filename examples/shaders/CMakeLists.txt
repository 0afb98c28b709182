# The example CPU kernel, for the command's demo and for tests to link.
add_library(halyard_matvec_int8 OBJECT matvec_int8.cpp)
target_include_directories(halyard_matvec_int8 PUBLIC .)
target_link_libraries(halyard_matvec_int8 PRIVATE halyard_options halyard_highway)
