# libhalyard_webgpu: webgpu.h on the public API and the compiler library.
set(headers ${HALYARD_WEBGPU_HEADERS}/webgpu.h ${HALYARD_WEBGPU_HEADERS}/wgpu.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})

add_library(halyard_webgpu SHARED
  base/errors.cpp
  base/events.cpp
  base/log.cpp
  base/object.cpp
  base/settings.cpp
  base/workers.cpp
  rules/binding_rules.cpp
  rules/copy_rules.cpp
  rules/features.cpp
  rules/formats.cpp
  rules/limits.cpp
  rules/render_rules.cpp
  rules/stage_rules.cpp
  rules/texture_rules.cpp
  objects/bind_group.cpp
  objects/buffer.cpp
  objects/context.cpp
  objects/layouts.cpp
  objects/pipeline.cpp
  objects/shader_module.cpp
  objects/texture.cpp
  commands/attachments.cpp
  commands/bound_state.cpp
  commands/command_stream.cpp
  commands/helpers.cpp
  commands/indirect_draws.cpp
  commands/replay_cache.cpp
  commands/texture_work.cpp
  commands/translate.cpp
  commands/usage_scope.cpp
  commands/validate.cpp
  device/closing.cpp
  device/device.cpp
  device/encoders.cpp
  device/instance.cpp
  device/queue.cpp
  device/surface.cpp
  device/timeline.cpp
  device/write_runs.cpp
  api/command_encoder.cpp
  api/device.cpp
  api/handles.cpp
  api/instance.cpp
  api/library.cpp
  api/passes.cpp
  api/pipelines.cpp
  api/resources.cpp
  api/surface.cpp)
target_include_directories(halyard_webgpu
  PRIVATE include ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(halyard_webgpu SYSTEM PRIVATE ${HALYARD_WEBGPU_HEADERS})
target_link_libraries(halyard_webgpu
  PUBLIC halyard::backend
  PRIVATE halyard::halyard halyard::compiler halyard::profile ${CMAKE_DL_LIBS}
    $<BUILD_INTERFACE:Threads::Threads>
    $<BUILD_INTERFACE:halyard_options> $<BUILD_INTERFACE:halyard_xxhash> $<BUILD_INTERFACE:fmt::fmt>)
halyard_embed_text(halyard_webgpu helpers ${CMAKE_CURRENT_SOURCE_DIR}/commands/helpers.wgsl)

# It has no version in its name: webgpu.h is a stable ABI. Like wgpu-native it has no soname, so a
# program can be linked with it under that library's name. It is never unloaded, as it has threads.
set_target_properties(halyard_webgpu PROPERTIES DEFINE_SYMBOL HALYARD_BUILDING NO_SONAME ON)
halyard_export_by_script(halyard_webgpu webgpu.map
  LINKER:--gc-sections,--exclude-libs=ALL,--no-undefined,-Bsymbolic-functions,-z,nodelete)

# CMake would link it by a relative path, which a program then needs for want of a soname. So
# programs in the same build link it by name, as CMake does itself once it is installed.
add_library(halyard_webgpu_by_name INTERFACE)
add_library(halyard::webgpu ALIAS halyard_webgpu_by_name)
add_dependencies(halyard_webgpu_by_name halyard_webgpu)
target_link_libraries(halyard_webgpu_by_name INTERFACE -lhalyard_webgpu halyard::backend)
target_link_directories(halyard_webgpu_by_name INTERFACE $<TARGET_FILE_DIR:halyard_webgpu>)
target_link_options(halyard_webgpu_by_name INTERFACE
  $<TARGET_PROPERTY:halyard_compiler,INTERFACE_LINK_OPTIONS>
  LINKER:-rpath-link,$<TARGET_FILE_DIR:halyard>)
target_include_directories(halyard_webgpu_by_name INTERFACE include)
target_include_directories(halyard_webgpu_by_name SYSTEM INTERFACE ${HALYARD_WEBGPU_HEADERS})

# For wgpuGetProcAddress. Naming every declared function also makes a missing one fail to link.
set(functions "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\n *[A-Za-z][^\n(/]*[ *]wgpu[A-Za-z]+\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE "^.*[ *](wgpu[A-Za-z]+)\\($" "HALYARD_FUNCTION(\\1)\n")
  string(APPEND functions ${declarations})
endforeach()
file(CONFIGURE OUTPUT functions.inc CONTENT "@functions@" @ONLY)
