add_library(halyard_fake_backend STATIC fake_backend.cpp fake_calls.cpp fake_clock.cpp
  fake_objects.cpp
  fake_window.cpp)
target_link_libraries(halyard_fake_backend PUBLIC halyard_test_support PRIVATE halyard_options)
target_compile_options(halyard_fake_backend PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

halyard_add_test(halyard_runtime_tests
  SOURCES
    backend_test.cpp build_test.cpp callback_test.cpp destroy_test.cpp draw_run_test.cpp
    failure_test.cpp graphics_test.cpp
    matrix_test.cpp memory_test.cpp names_test.cpp profiler_test.cpp queue_test.cpp
    random_test.cpp rebinding_test.cpp shared_bindings_test.cpp surface_test.cpp value_test.cpp
    waiting_test.cpp
  LIBRARIES halyard_fake_backend halyard::compiler)
halyard_add_test(halyard_allocation_tests SOURCES allocation_test.cpp LIBRARIES halyard_fake_backend)

# Sizes and symbols are those of an optimised ELF library.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME runtime.library
    COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider
            ${CMAKE_CURRENT_SOURCE_DIR}/library_test.py)
  set_tests_properties(runtime.library PROPERTIES ENVIRONMENT
    "HALYARD_LIBRARY=$<TARGET_FILE:halyard>;HALYARD_COMPILER=$<TARGET_FILE:halyard_compiler>")
endif()
