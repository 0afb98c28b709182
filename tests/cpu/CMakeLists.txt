add_library(halyard_cpu_test_payload MODULE payload.cpp)
target_link_libraries(halyard_cpu_test_payload PRIVATE halyard_options)
# Like much C++, it stays loaded after it is closed.
target_link_options(halyard_cpu_test_payload PRIVATE LINKER:-z,nodelete)

halyard_add_test(halyard_cpu_tests SOURCES device_test.cpp matvec_test.cpp
  LIBRARIES halyard_test_support halyard_cpu halyard_internal halyard_matvec_int8)
target_compile_definitions(halyard_cpu_tests PRIVATE
  PAYLOAD="$<TARGET_FILE:halyard_cpu_test_payload>")
add_dependencies(halyard_cpu_tests halyard_cpu_test_payload)

halyard_add_test(halyard_cpu_pool_tests SOURCES pool_test.cpp
  LIBRARIES halyard_test_support halyard_cpu halyard_internal)
