add_library(halyard_compiler SHARED
  glsl.cpp
  pack.cpp
  source_files.cpp
  spirv/binary.cpp
  spirv/bindings.cpp
  spirv/capabilities.cpp
  spirv/constants.cpp
  spirv/module.cpp
  spirv/push_constants.cpp
  spirv/reflect.cpp
  spirv/sizes.cpp
  spirv/types.cpp
  spirv/usage.cpp
  spirv/variants.cpp
  spirv/workgroup.cpp)
add_library(halyard::compiler ALIAS halyard_compiler)
target_include_directories(halyard_compiler PUBLIC ${PROJECT_SOURCE_DIR}/include)
# The GLSL include that Halyard ships becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shipped/packed.glsl)
file(READ shipped/packed.glsl text)
file(CONFIGURE OUTPUT packed.glsl.inc CONTENT "R\"glsl(@text@)glsl\"" @ONLY)
target_include_directories(halyard_compiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# For the names of capabilities and stages in spirv.hpp11.
target_compile_definitions(halyard_compiler PRIVATE SPV_ENABLE_UTILITY_CODE)
target_link_libraries(halyard_compiler PRIVATE
  halyard_bundle fmt::fmt glslang::glslang glslang::glslang-default-resource-limits
  SPIRV-Headers::SPIRV-Headers SPIRV-Tools SPIRV-Tools-opt)
# A linker with a sysroot, as conda's is, does not find these through the library's own run path.
target_link_options(halyard_compiler INTERFACE
  "$<BUILD_INTERFACE:$<$<PLATFORM_ID:Linux>:LINKER:-rpath-link,$<TARGET_FILE_DIR:glslang::glslang>>>")
