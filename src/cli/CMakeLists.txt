set(demo_kernels ${PROJECT_SOURCE_DIR}/examples/shaders)

# Reads jobs, and the files that they name. It needs no device.
add_library(halyard_job OBJECT
  console/spelling.cpp
  console/terminal.cpp
  files/input_file.cpp
  formats/array_type.cpp
  formats/integer_bounds.cpp
  formats/json_node.cpp
  formats/json_parser.cpp
  formats/json_syntax.cpp
  formats/npy.cpp
  formats/png_file.cpp
  formats/texels.cpp
  job/bindings.cpp
  job/buffers.cpp
  job/constants.cpp
  job/copy.cpp
  job/dispatch.cpp
  job/job.cpp
  job/parameters.cpp
  job/reader.cpp
  job/render.cpp
  job/shaders.cpp
  job/textures.cpp
  session/job_inputs.cpp
  shaders/interface_file.cpp
  shaders/packed_shader.cpp)
target_link_libraries(halyard_job PUBLIC
  halyard_io halyard::halyard halyard::compiler halyard::profile
  fmt::fmt nlohmann_json::nlohmann_json PNG::PNG)

# The other parts of the command whose time grows with a job's size.
add_library(halyard_cli_optimised OBJECT
  commands/demo.cpp
  commands/demo_chain.cpp
  session/job_recorder.cpp
  session/loaded_job.cpp
  shaders/embedding.cpp)
halyard_embed_text(halyard_cli_optimised demo_sources
  ${demo_kernels}/matvec_int8.comp ${demo_kernels}/matvec_int8.cu)
target_link_libraries(halyard_cli_optimised PUBLIC halyard_job halyard_matvec_int8)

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
  session/device_shaders.cpp
  session/profiled_run.cpp
  session/run_report.cpp
  session/with_device.cpp
  shaders/depfile.cpp
  shaders/interface_json.cpp)
add_executable(halyard::cli ALIAS halyard_cli)
set_target_properties(halyard_cli PROPERTIES OUTPUT_NAME halyard)
target_compile_options(halyard_cli PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_link_libraries(halyard_cli PRIVATE
  halyard_job halyard_cli_optimised halyard_matvec_int8 CLI11::CLI11)
