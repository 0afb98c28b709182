add_library(halyard_survivor MODULE survivor.cpp)
target_include_directories(halyard_survivor PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(halyard_survivor PRIVATE halyard_options halyard::halyard)
target_compile_options(halyard_survivor PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

halyard_add_test(halyard_stress_tests
  SOURCES exit_test.cpp soak_test.cpp step_kernel.cpp thread_test.cpp
  LIBRARIES halyard_fake_backend halyard_vulkan_shim ${CMAKE_DL_LIBS})
# The run path finds it, so the program compiles alike in every build folder.
target_compile_definitions(halyard_stress_tests PRIVATE
  HALYARD_SURVIVOR="$<TARGET_FILE_NAME:halyard_survivor>")
add_dependencies(halyard_stress_tests halyard_survivor)
