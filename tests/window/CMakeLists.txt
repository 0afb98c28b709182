# It needs an X server, so ctest does not list it: test_surface.py starts one and runs it.
find_path(HALYARD_XCB_INCLUDE_DIR xcb/xcb.h REQUIRED)
find_library(HALYARD_XCB_LIBRARY xcb REQUIRED)
add_executable(halyard_x11_tests x11_test.cpp)
target_include_directories(halyard_x11_tests SYSTEM PRIVATE ${HALYARD_XCB_INCLUDE_DIR})
target_link_libraries(halyard_x11_tests PRIVATE
  halyard_options halyard_test_support GTest::gtest_main ${HALYARD_XCB_LIBRARY})
target_compile_options(halyard_x11_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
if(TARGET halyard_webgpu)
  target_sources(halyard_x11_tests PRIVATE webgpu_test.cpp)
  target_link_libraries(halyard_x11_tests PRIVATE halyard_webgpu_test_support)
endif()
