halyard_add_test(halyard_conformance
  SOURCES
    access_test.cpp
    address_test.cpp
    batch_test.cpp
    bind_group_test.cpp
    binding_test.cpp
    buffer_test.cpp
    callback_test.cpp
    counter_test.cpp
    destroy_test.cpp
    device_test.cpp
    empty_test.cpp
    graph_test.cpp
    graphics/attachment_test.cpp
    graphics/blend_test.cpp
    graphics/depth_stencil_test.cpp
    graphics/draw_binding_test.cpp
    graphics/draw_test.cpp
    graphics/fixture.cpp
    graphics/format_test.cpp
    graphics/frame_test.cpp
    graphics/group_set_test.cpp
    graphics/host_texture.cpp
    graphics/indirect_test.cpp
    graphics/layer_test.cpp
    graphics/many_sets_test.cpp
    graphics/mesh_test.cpp
    graphics/mipmap_test.cpp
    graphics/multisample_test.cpp
    graphics/pass_test.cpp
    graphics/query_test.cpp
    graphics/record_threads_test.cpp
    graphics/random_binding_test.cpp
    graphics/random_graph_test.cpp
    graphics/random_state_test.cpp
    graphics/raster_test.cpp
    graphics/render_refusal_test.cpp
    graphics/sampler_test.cpp
    graphics/scene.cpp
    graphics/shared_number_test.cpp
    graphics/sharing_test.cpp
    graphics/table_test.cpp
    graphics/texture_binding_test.cpp
    graphics/texture_copy_test.cpp
    graphics/texture_hazard_test.cpp
    graphics/texture_refusal_test.cpp
    graphics/texture_test.cpp
    graphics/view_test.cpp
    kernel_test.cpp
    lifetime_test.cpp
    main.cpp
    pipeline_test.cpp
    planner_test.cpp
    profiling/fixture.cpp
    profiling/mode_test.cpp
    profiling/pass_test.cpp
    profiling/statistics_test.cpp
    profiling/zone_test.cpp
    random_test.cpp
    replay_test.cpp
    shader_test.cpp
    slot_test.cpp
    thread_test.cpp
    transfer_test.cpp
    transient_test.cpp
  LIBRARIES halyard_test_support)
set_target_properties(halyard_conformance PROPERTIES OUTPUT_NAME halyard-conformance)
halyard_embed_text(halyard_conformance expected_failures
                   ${CMAKE_CURRENT_SOURCE_DIR}/expected_failures.txt)

file(GLOB shaders CONFIGURE_DEPENDS kernels/*.comp shaders/*)
list(FILTER shaders EXCLUDE REGEX "\\.glsl$")
halyard_add_shaders(halyard_conformance NAME halyard::test::conformance_kernels
                    SOURCES ${shaders} kernels/native.cpp)
