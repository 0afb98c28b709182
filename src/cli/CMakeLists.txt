set(demo_kernel ${PROJECT_SOURCE_DIR}/examples/shaders/matvec_int8.comp)
set(demo_kernel_text ${CMAKE_CURRENT_BINARY_DIR}/matvec_int8.comp.inc)
add_custom_command(OUTPUT ${demo_kernel_text}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${demo_kernel} -DOUTPUT=${demo_kernel_text}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_text.cmake
  DEPENDS ${demo_kernel} embed_text.cmake
  VERBATIM)
add_custom_target(halyard_demo_kernel DEPENDS ${demo_kernel_text})
add_dependencies(halyard_generated halyard_demo_kernel)

# Their time does not grow with a job's size, so optimising them would only lengthen the build.
set(unoptimised cache_folders.cpp devices.cpp inspect.cpp interface_file.cpp main.cpp
    output_files.cpp pack.cpp plan.cpp reports.cpp run.cpp with_device.cpp)
set_source_files_properties(${unoptimised} PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

add_executable(halyard_cli
  array_type.cpp
  build_outputs.cpp
  demo.cpp
  input_file.cpp
  job.cpp
  job_buffers.cpp
  job_dispatch.cpp
  json_node.cpp
  json_parser.cpp
  loaded_job.cpp
  npy.cpp
  spelling.cpp
  # Last, so that the linker prefers the others' copies of inline functions.
  ${unoptimised})
add_executable(halyard::cli ALIAS halyard_cli)
set_target_properties(halyard_cli PROPERTIES OUTPUT_NAME halyard)
add_dependencies(halyard_cli halyard_demo_kernel)
target_include_directories(halyard_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(halyard_cli PRIVATE
  halyard_options halyard::halyard halyard::compiler
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS HALYARD_VERSION="${PROJECT_VERSION}")
