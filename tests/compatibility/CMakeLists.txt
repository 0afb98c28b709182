find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS program/*.cpp)
add_executable(halyard_compatibility ${sources} abi_v1.cpp stored_values.cpp)
target_link_libraries(halyard_compatibility
  PRIVATE halyard_options halyard::halyard halyard::compiler halyard::profile Vulkan::Headers)
target_compile_options(halyard_compatibility PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

add_test(NAME compatibility
  COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST compatibility PROPERTY ENVIRONMENT
  HALYARD_BINARY=$<TARGET_FILE:halyard_cli> HALYARD_PROGRAM=$<TARGET_FILE:halyard_compatibility>
  CXX=${CMAKE_CXX_COMPILER}
  "VULKAN_INCLUDE=$<JOIN:$<TARGET_PROPERTY:Vulkan::Headers,INTERFACE_INCLUDE_DIRECTORIES>,:>")
