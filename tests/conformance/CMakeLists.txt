halyard_add_test(halyard_conformance
  SOURCES
    access_test.cpp
    address_test.cpp
    bind_group_test.cpp
    binding_test.cpp
    buffer_test.cpp
    counter_test.cpp
    device_test.cpp
    graph_test.cpp
    kernel_test.cpp
    lifetime_test.cpp
    main.cpp
    pipeline_test.cpp
    planner_test.cpp
    random_test.cpp
    replay_test.cpp
    shader_test.cpp
    thread_test.cpp
    transfer_test.cpp
  LIBRARIES halyard_test_support)
set_target_properties(halyard_conformance PROPERTIES OUTPUT_NAME halyard-conformance)

file(GLOB shaders CONFIGURE_DEPENDS kernels/*.comp)
halyard_add_shaders(halyard_conformance NAME halyard::test::conformance_kernels
                    SOURCES ${shaders} kernels/native.cpp)
