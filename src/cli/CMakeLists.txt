set(demo_kernels ${PROJECT_SOURCE_DIR}/examples/shaders)

# Reads jobs, and the files that they name. It needs no device.
add_library(halyard_job OBJECT
  array_type.cpp
  input_file.cpp
  integer_bounds.cpp
  interface_file.cpp
  job.cpp
  job_bindings.cpp
  job_buffers.cpp
  job_constants.cpp
  job_copy.cpp
  job_dispatch.cpp
  job_inputs.cpp
  job_reader.cpp
  job_render.cpp
  job_shaders.cpp
  job_textures.cpp
  json_node.cpp
  json_parser.cpp
  npy.cpp
  packed_shader.cpp
  parameters.cpp
  png_file.cpp
  spelling.cpp
  terminal.cpp
  texels.cpp)
target_link_libraries(halyard_job PUBLIC
  halyard_io halyard::halyard halyard::compiler halyard::profile
  fmt::fmt nlohmann_json::nlohmann_json PNG::PNG)

# The other parts of the command whose time grows with a job's size.
add_library(halyard_cli_optimised OBJECT
  demo.cpp
  demo_chain.cpp
  embedding.cpp
  job_recorder.cpp
  loaded_job.cpp)
halyard_embed_text(halyard_cli_optimised demo_sources
  ${demo_kernels}/matvec_int8.comp ${demo_kernels}/matvec_int8.cu)
target_link_libraries(halyard_cli_optimised PUBLIC halyard_job halyard_matvec_int8)

# Optimising the rest would only lengthen the build. It is linked last, so the linker prefers the
# others' copies of inline functions.
add_executable(halyard_cli
  cache_folders.cpp
  constant_axes.cpp
  depfile.cpp
  device_report.cpp
  device_shaders.cpp
  devices.cpp
  inspect.cpp
  interface_json.cpp
  main.cpp
  output_files.cpp
  pack.cpp
  plan.cpp
  profiled_run.cpp
  run.cpp
  run_report.cpp
  temporary_file.cpp
  tune.cpp
  with_device.cpp)
add_executable(halyard::cli ALIAS halyard_cli)
set_target_properties(halyard_cli PROPERTIES OUTPUT_NAME halyard)
target_compile_options(halyard_cli PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_link_libraries(halyard_cli PRIVATE
  halyard_job halyard_cli_optimised halyard_matvec_int8 CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS HALYARD_VERSION="${PROJECT_VERSION}")
