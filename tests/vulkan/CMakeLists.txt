add_library(halyard_vulkan_shim SHARED shim.cpp)
target_include_directories(halyard_vulkan_shim PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# A program links the shim, so its file name alone finds it.
target_compile_definitions(halyard_vulkan_shim PUBLIC VK_NO_PROTOTYPES
  INTERFACE HALYARD_SHIM_PATH="$<TARGET_SONAME_FILE_NAME:halyard_vulkan_shim>")
target_compile_options(halyard_vulkan_shim PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_link_libraries(halyard_vulkan_shim PUBLIC Vulkan::Headers PRIVATE halyard_options ${CMAKE_DL_LIBS})

halyard_add_test(halyard_vulkan_tests
  SOURCES
    cache_test.cpp payload_test.cpp discovery_test.cpp drawing_test.cpp driver_calls_test.cpp
    fault_sweep.cpp fault_test.cpp features_test.cpp
    packed_spirv_test.cpp packed_test.cpp profiling_test.cpp surface_test.cpp validation_test.cpp
    window_systems_test.cpp
  LIBRARIES halyard_test_support halyard::compiler halyard_vulkan_shim SPIRV-Headers::SPIRV-Headers)
