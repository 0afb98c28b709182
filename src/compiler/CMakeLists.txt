add_library(halyard_compiler SHARED
  compile.cpp
  defines.cpp
  diagnostics.cpp
  glsl.cpp
  glsl_es/arithmetic.cpp
  glsl_es/derive.cpp
  glsl_es/naming.cpp
  glsl_es/rewriting.cpp
  glsl_es/textures.cpp
  language.cpp
  native/attach.cpp
  native/elf.cpp
  native/ptx.cpp
  native/toolchain.cpp
  native/unit.cpp
  pack.cpp
  process.cpp
  scratch_folder.cpp
  slang.cpp
  source_cache.cpp
  source_files.cpp
  spirv/accesses.cpp
  spirv/arrays.cpp
  spirv/binary.cpp
  spirv/bindings.cpp
  spirv/blocks.cpp
  spirv/capabilities.cpp
  spirv/clock_probes.cpp
  spirv/constants.cpp
  spirv/declarations.cpp
  spirv/editor.cpp
  spirv/extensions.cpp
  spirv/guards.cpp
  spirv/handle_types.cpp
  spirv/handles.cpp
  spirv/integers.cpp
  spirv/limits.cpp
  spirv/matrices.cpp
  spirv/members.cpp
  spirv/module.cpp
  spirv/narrow_storage.cpp
  spirv/non_uniform.cpp
  spirv/operations.cpp
  spirv/portable_demote.cpp
  spirv/portable_dot.cpp
  spirv/portable_packing.cpp
  spirv/prints.cpp
  spirv/reflect.cpp
  spirv/sizes.cpp
  spirv/timed_variants.cpp
  spirv/types.cpp
  spirv/usage.cpp
  spirv/variants.cpp
  spirv/varyings.cpp
  spirv/workgroup.cpp)
add_library(halyard::compiler ALIAS halyard_compiler)
target_link_libraries(halyard_compiler PUBLIC halyard_backend)
target_compile_features(halyard_compiler PUBLIC cxx_std_23)
halyard_export_only_the_api(halyard_compiler)
# The headers for shaders and kernels become strings, and so are found wherever the library is.
halyard_embed_text(halyard_compiler packed_glsl shipped/packed.glsl)
set(kernel_headers cpu_kernel.h cpu_kernel.hpp cuda_kernel.h export.h)
list(TRANSFORM kernel_headers PREPEND ${PROJECT_SOURCE_DIR}/include/halyard/)
halyard_embed_text(halyard_compiler kernel_headers ${kernel_headers})
include(wgsl/naga.cmake)
if(HALYARD_WGSL)
  target_sources(halyard_compiler PRIVATE
    wgsl/bounds.cpp wgsl/min_sizes.cpp wgsl/sample_mask.cpp wgsl/semantics.cpp wgsl/translate.cpp
    wgsl/trim.cpp wgsl/wgsl.cpp wgsl/workgroup_types.cpp)
  target_link_libraries(halyard_compiler PRIVATE halyard_naga)
endif()
set_source_files_properties(compile.cpp PROPERTIES COMPILE_DEFINITIONS HALYARD_WGSL=$<BOOL:${HALYARD_WGSL}>)
# For the names of capabilities and stages in spirv.hpp11.
target_compile_definitions(halyard_compiler PRIVATE SPV_ENABLE_UTILITY_CODE)
target_link_libraries(halyard_compiler PRIVATE
  halyard_bundle halyard_cache halyard_io halyard_xxhash fmt::fmt
  glslang::glslang glslang::glslang-default-resource-limits
  SPIRV-Headers::SPIRV-Headers SPIRV-Tools SPIRV-Tools-opt)
# A linker with a sysroot, as conda's is, does not find these through the library's own run path.
get_target_property(glslang_is_installed glslang::glslang IMPORTED)
if(glslang_is_installed AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  get_target_property(glslang_file glslang::glslang LOCATION)
  cmake_path(GET glslang_file PARENT_PATH glslang_folder)
  target_link_options(halyard_compiler INTERFACE
    "$<BUILD_INTERFACE:LINKER:-rpath-link,${glslang_folder}>")
  set_target_properties(halyard_compiler PROPERTIES HALYARD_GLSLANG_FOLDER ${glslang_folder})
endif()
