set(demo_kernels ${PROJECT_SOURCE_DIR}/examples/shaders)

# The parts of the command whose time grows with a job's size.
add_library(halyard_cli_optimised OBJECT
  commands/demo.cpp
  commands/demo_chain.cpp
  console/terminal.cpp
  session/job_inputs.cpp
  shaders/embedding.cpp)
halyard_embed_text(halyard_cli_optimised demo_sources
  ${demo_kernels}/matvec_int8.comp ${demo_kernels}/matvec_int8.cu)
target_link_libraries(halyard_cli_optimised PUBLIC halyard_job_objects halyard_matvec_int8)

# Optimising the rest would only lengthen the build. It is linked last, so the linker prefers the
# others' copies of inline functions.
add_executable(halyard_cli
  commands/devices.cpp
  commands/inspect.cpp
  commands/main.cpp
  commands/pack.cpp
  commands/plan.cpp
  commands/run.cpp
  commands/tune.cpp
  files/output_files.cpp
  session/constant_axes.cpp
  session/device_report.cpp
  session/profiled_run.cpp
  session/run_report.cpp
  session/with_device.cpp
  shaders/depfile.cpp
  shaders/interface_json.cpp
  shaders/warnings.cpp)
add_executable(halyard::cli ALIAS halyard_cli)
set_target_properties(halyard_cli PROPERTIES OUTPUT_NAME halyard)
target_compile_options(halyard_cli PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_link_libraries(halyard_cli PRIVATE
  halyard_job_objects halyard_cli_optimised halyard_matvec_int8 CLI11::CLI11)
