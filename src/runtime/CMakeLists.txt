add_library(halyard SHARED
  pipelines/bindable.cpp
  graph/command_arguments.cpp
  graph/command_builder.cpp
  graph/compute_commands.cpp
  timing/dispatch_ticks.cpp
  graph/draw_commands.cpp
  graph/follow_on_draw.cpp
  graph/graph.cpp
  graph/graph_calls.cpp
  resources/texture_bindings.cpp
  graph/pass_uses.cpp
  rules/range.cpp
  rules/range_rules.cpp
  timing/timed_zones.cpp)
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
  rules/array_rules.cpp
  loader/backend.cpp
  loader/backend_info.cpp
  loader/backend_list.cpp
  loader/backend_rules.cpp
  resources/bind_group.cpp
  resources/buffer.cpp
  pipelines/compile_threads.cpp
  pipelines/bundle.cpp
  device/counters.cpp
  device/device.cpp
  api/device_calls.cpp
  rules/device_info.cpp
  loader/discovery.cpp
  api/exit_handlers.cpp
  submit/explanation.cpp
  handles/failure.cpp
  timing/clock_buffer.cpp
  device/fence.cpp
  loader/forks.cpp
  api/handover.cpp
  submit/transient_heaps.cpp
  device/host_log.cpp
  pipelines/kernel.cpp
  rules/linking.cpp
  rules/matrix_rules.cpp
  device/memory_ledger.cpp
  resources/native_texture.cpp
  submit/one_shot.cpp
  api/opening.cpp
  graph/pass_commands.cpp
  pipelines/pipeline.cpp
  pipelines/pipeline_cache.cpp
  pipelines/pipeline_table.cpp
  loader/plugins.cpp
  timing/profiler.cpp
  submit/program.cpp
  submit/recordings.cpp
  pipelines/render_pipeline.cpp
  submit/reseating.cpp
  submit/staging_ring.cpp
  submit/submit_checks.cpp
  resources/sampler.cpp
  rules/scalar.cpp
  api/shader_clock.cpp
  pipelines/shader_set.cpp
  rules/shared_bindings.cpp
  submit/slots.cpp
  rules/specialisation.cpp
  rules/state_rules.cpp
  api/surface.cpp
  rules/surface_choices.cpp
  rules/texel_rules.cpp
  resources/texture.cpp
  graph/texture_commands.cpp
  rules/texture_rules.cpp
  submit/texture_transfer.cpp
  timing/timed_work.cpp
  device/queues.cpp
  submit/transfer.cpp
  submit/transient_textures.cpp
  rules/variant_choice.cpp
  rules/vertex_rules.cpp
  submit/workspace.cpp
  submit/written_memory.cpp
  submit/zeroed_work.cpp
  api/vulkan_interop.cpp)
