add_library(halyard SHARED
  bindable.cpp
  command_arguments.cpp
  command_builder.cpp
  compute_commands.cpp
  dispatch_ticks.cpp
  draw_commands.cpp
  follow_on_draw.cpp
  graph.cpp
  graph_calls.cpp
  images.cpp
  pass_uses.cpp
  range.cpp
  range_rules.cpp
  timed_zones.cpp)
add_library(halyard::halyard ALIAS halyard)
target_compile_features(halyard PUBLIC cxx_std_23)
target_link_libraries(halyard
  PUBLIC halyard_backend
  PRIVATE halyard_compact halyard_bundle halyard_cache halyard_cpu halyard_plan halyard_vulkan
          halyard_xxhash Vulkan::Headers Threads::Threads ${CMAKE_DL_LIBS})
halyard_export_only_the_api(halyard)
# No padding between the segments, and no second hash table.
target_link_options(halyard PRIVATE
  $<$<PLATFORM_ID:Linux>:LINKER:-z,noseparate-code,--hash-style=gnu>)

halyard_cold_sources(halyard
  array_rules.cpp
  backend.cpp
  backend_info.cpp
  backend_list.cpp
  backend_rules.cpp
  bind_group.cpp
  buffer.cpp
  builder.cpp
  bundle.cpp
  counters.cpp
  device.cpp
  device_calls.cpp
  device_info.cpp
  discovery.cpp
  exit_handlers.cpp
  explanation.cpp
  failure.cpp
  feedback.cpp
  fence.cpp
  forks.cpp
  handover.cpp
  heaps.cpp
  host_log.cpp
  kernel.cpp
  linking.cpp
  matrix_rules.cpp
  memory_ledger.cpp
  native_texture.cpp
  one_shot.cpp
  opening.cpp
  pass_commands.cpp
  pipeline.cpp
  pipeline_cache.cpp
  pipeline_table.cpp
  plugins.cpp
  profiler.cpp
  program.cpp
  recordings.cpp
  render_pipeline.cpp
  reseating.cpp
  ring.cpp
  runnable.cpp
  sampler.cpp
  scalar.cpp
  shader_clock.cpp
  shader_set.cpp
  shared_bindings.cpp
  slots.cpp
  specialisation.cpp
  state_rules.cpp
  surface.cpp
  surface_choices.cpp
  texel_rules.cpp
  texture.cpp
  texture_commands.cpp
  texture_rules.cpp
  texture_transfer.cpp
  timed_work.cpp
  timeline.cpp
  transfer.cpp
  transient_textures.cpp
  variant_choice.cpp
  vertex_rules.cpp
  workspace.cpp
  written_memory.cpp
  zeroed_work.cpp
  ../interop/vulkan.cpp)
