add_library(halyard_webgpu_test_support STATIC session.cpp)
target_include_directories(halyard_webgpu_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(halyard_webgpu_test_support PUBLIC halyard_options halyard::webgpu GTest::gmock)
target_compile_options(halyard_webgpu_test_support PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

halyard_add_test(halyard_webgpu_tests
  SOURCES future_test.cpp lifetime_test.cpp replay_test.cpp strictness_test.cpp
    texture_test.cpp thread_test.cpp
  LIBRARIES halyard_webgpu_test_support Threads::Threads)
