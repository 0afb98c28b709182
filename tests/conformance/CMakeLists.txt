halyard_add_test(halyard_conformance
  SOURCES
    address_test.cpp bind_group_test.cpp binding_test.cpp buffer_test.cpp conformance.cpp
    counter_test.cpp device_test.cpp graph_test.cpp kernel_test.cpp lifetime_test.cpp
    pipeline_test.cpp random_test.cpp replay_test.cpp thread_test.cpp transfer_test.cpp
    access_test.cpp packed_test.cpp shader_test.cpp
  LIBRARIES halyard_test_support)
