add_library(halyard_fake_backend STATIC fake_backend.cpp fake_calls.cpp fake_objects.cpp)
target_link_libraries(halyard_fake_backend PUBLIC halyard_test_support PRIVATE halyard_options)
target_compile_options(halyard_fake_backend PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

halyard_add_test(halyard_runtime_tests
  SOURCES
    backend_test.cpp failure_test.cpp memory_test.cpp queue_test.cpp random_test.cpp value_test.cpp
  LIBRARIES halyard_fake_backend)
halyard_add_test(halyard_allocation_tests SOURCES allocation_test.cpp LIBRARIES halyard_fake_backend)
