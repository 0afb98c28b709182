halyard_add_test(compiler_tests
  SOURCES accesses_test.cpp extensions_test.cpp variants_test.cpp
          bindings_test.cpp capabilities_test.cpp constants_test.cpp declarations_test.cpp glsl_test.cpp
          limits_test.cpp native_test.cpp packing.cpp
          payload_test.cpp spirv_test.cpp stages_test.cpp textures_test.cpp timed_test.cpp
          varyings_test.cpp wgsl_test.cpp workgroup_test.cpp
  LIBRARIES halyard::compiler halyard_bundle halyard_test_support
            fmt::fmt SPIRV-Tools Threads::Threads)
