set(demo_kernels ${PROJECT_SOURCE_DIR}/examples/shaders)
add_library(halyard_matvec_int8 OBJECT ${demo_kernels}/matvec_int8.cpp)
target_include_directories(halyard_matvec_int8 PUBLIC ${demo_kernels})
target_link_libraries(halyard_matvec_int8 PRIVATE halyard_options halyard_highway)

# The part of the command whose time grows with a job's size.
add_library(halyard_cli_optimised OBJECT
  array_type.cpp
  build_outputs.cpp
  demo.cpp
  demo_chain.cpp
  input_file.cpp
  job.cpp
  job_bindings.cpp
  job_buffers.cpp
  job_constants.cpp
  job_dispatch.cpp
  job_recorder.cpp
  json_node.cpp
  json_parser.cpp
  loaded_job.cpp
  npy.cpp
  parameters.cpp
  png_file.cpp
  spelling.cpp
  texels.cpp)
halyard_embed_text(halyard_cli_optimised demo_sources
  ${demo_kernels}/matvec_int8.comp ${demo_kernels}/matvec_int8.cu)
target_link_libraries(halyard_cli_optimised PUBLIC
  halyard_options halyard::halyard halyard::compiler halyard::profile halyard_matvec_int8
  fmt::fmt nlohmann_json::nlohmann_json PNG::PNG)

# Optimising the rest would only lengthen the build. It is linked last, so the linker prefers the
# others' copies of inline functions.
add_executable(halyard_cli
  cache_folders.cpp
  constant_axes.cpp
  devices.cpp
  inspect.cpp
  interface_file.cpp
  job_render.cpp
  job_shaders.cpp
  job_textures.cpp
  main.cpp
  output_files.cpp
  pack.cpp
  plan.cpp
  profiled_run.cpp
  reports.cpp
  run.cpp
  tune.cpp
  with_device.cpp)
add_executable(halyard::cli ALIAS halyard_cli)
set_target_properties(halyard_cli PROPERTIES OUTPUT_NAME halyard)
target_compile_options(halyard_cli PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_link_libraries(halyard_cli PRIVATE halyard_cli_optimised halyard_matvec_int8 CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS HALYARD_VERSION="${PROJECT_VERSION}")
