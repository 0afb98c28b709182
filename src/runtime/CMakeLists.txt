add_library(halyard ${halyard_library_type}
  api/cache_folders.cpp
  api/create_calls.cpp
  api/device_calls.cpp
  api/exit_handlers.cpp
  api/handover.cpp
  api/mapping.cpp
  api/opening.cpp
  api/push_constants.cpp
  api/shader_clock.cpp
  api/submit_calls.cpp
  api/surface.cpp
  api/texture_transfer.cpp
  device/callbacks.cpp
  device/counters.cpp
  device/destruction.cpp
  device/device.cpp
  device/fence.cpp
  device/host_log.cpp
  device/memory_ledger.cpp
  device/print_log.cpp
  device/queues.cpp
  graph/command_arguments.cpp
  graph/command_builder.cpp
  graph/compute_commands.cpp
  graph/draw_commands.cpp
  graph/graph.cpp
  graph/graph_calls.cpp
  graph/graph_tables.cpp
  graph/group_arguments.cpp
  graph/list_arguments.cpp
  graph/pass_commands.cpp
  graph/pass_uses.cpp
  graph/query_commands.cpp
  graph/texture_commands.cpp
  handles/failure.cpp
  loader/backend.cpp
  loader/backend_info.cpp
  loader/backend_list.cpp
  loader/backend_rules.cpp
  loader/discovery.cpp
  loader/forks.cpp
  loader/plugins.cpp
  pipelines/bindable.cpp
  pipelines/bundle.cpp
  pipelines/compile_threads.cpp
  pipelines/kernel.cpp
  pipelines/pipeline.cpp
  pipelines/pipeline_cache.cpp
  pipelines/pipeline_table.cpp
  pipelines/render_pipeline.cpp
  pipelines/shader_set.cpp
  resources/bind_group.cpp
  resources/buffer.cpp
  resources/native_texture.cpp
  resources/sampler.cpp
  resources/shader_views.cpp
  resources/tables.cpp
  resources/texture.cpp
  resources/texture_bindings.cpp
  rules/array_rules.cpp
  rules/device_info.cpp
  rules/layout_rules.cpp
  rules/linking.cpp
  rules/matrix_rules.cpp
  rules/print_format.cpp
  rules/range.cpp
  rules/range_rules.cpp
  rules/scalar.cpp
  rules/shared_bindings.cpp
  rules/specialisation.cpp
  rules/state_rules.cpp
  rules/surface_choices.cpp
  rules/texel_rules.cpp
  rules/texture_rules.cpp
  rules/variant_choice.cpp
  rules/vertex_rules.cpp
  submit/bound_tables.cpp
  submit/explanation.cpp
  submit/prepare.cpp
  submit/program.cpp
  submit/record_threads.cpp
  submit/recordings.cpp
  submit/slots.cpp
  submit/staging_ring.cpp
  submit/submit_checks.cpp
  submit/transfer.cpp
  submit/transient_heaps.cpp
  submit/transient_textures.cpp
  submit/workspace.cpp
  submit/written_memory.cpp
  submit/zeroed_work.cpp
  timing/clock_buffer.cpp
  timing/dispatch_ticks.cpp
  timing/kernel_names.cpp
  timing/profiler.cpp
  timing/timed_work.cpp
  timing/timed_zones.cpp)
add_library(halyard::halyard ALIAS halyard)
target_compile_features(halyard PUBLIC cxx_std_23)
target_link_libraries(halyard PUBLIC halyard_backend
  PRIVATE $<BUILD_INTERFACE:halyard_xxhash> Threads::Threads ${CMAKE_DL_LIBS})
halyard_export_only_the_api(halyard)

set(parts halyard_bundle halyard_cache halyard_os halyard_plan)
if(HALYARD_BACKEND_CPU)
  list(APPEND parts halyard_cpu)
  target_compile_definitions(halyard PRIVATE HALYARD_BACKEND_CPU)
endif()
if(HALYARD_BACKEND_VULKAN)
  list(APPEND parts halyard_vulkan)
  target_compile_definitions(halyard PRIVATE HALYARD_BACKEND_VULKAN)
  target_sources(halyard PRIVATE api/vulkan_interop.cpp)
  target_link_libraries(halyard PRIVATE $<BUILD_INTERFACE:Vulkan::Headers>)
endif()
foreach(part IN LISTS parts)
  target_link_libraries(halyard PRIVATE $<BUILD_INTERFACE:${part}>)
  if(HALYARD_STATIC)  # One archive then holds them all.
    target_sources(halyard PRIVATE $<TARGET_OBJECTS:${part}>)
  endif()
endforeach()
if(HALYARD_STATIC)
  target_compile_definitions(halyard PUBLIC HALYARD_STATIC)
endif()
