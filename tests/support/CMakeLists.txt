# The kernels become string literals, so that a test program runs wherever it is copied.
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
set(table "")
foreach(path IN LISTS kernel_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} contents)
  string(APPEND table "{\"${name}\", R\"kernel(${contents})kernel\"},\n")
endforeach()
file(CONFIGURE OUTPUT kernel_files.inc CONTENT "@table@" @ONLY)

add_library(halyard_test_support STATIC
  catalogue.cpp device_test.cpp expect.cpp interpret.cpp random_script.cpp reference.cpp trial.cpp)
target_include_directories(halyard_test_support
  PUBLIC ${PROJECT_SOURCE_DIR}/tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(halyard_test_support
  PUBLIC halyard::halyard GTest::gtest PRIVATE halyard_options halyard::compiler)
target_compile_options(halyard_test_support PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
