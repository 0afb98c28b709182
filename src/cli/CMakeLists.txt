set(demo_kernels ${PROJECT_SOURCE_DIR}/examples/shaders)
foreach(name matvec_int8.comp matvec_int8.cu)
  add_custom_command(OUTPUT ${name}.inc
    COMMAND ${CMAKE_COMMAND} -DINPUT=${demo_kernels}/${name} -DOUTPUT=${name}.inc
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_text.cmake
    DEPENDS ${demo_kernels}/${name} embed_text.cmake
    VERBATIM)
endforeach()
add_custom_target(halyard_demo_kernel DEPENDS matvec_int8.comp.inc matvec_int8.cu.inc)
add_dependencies(halyard_generated halyard_demo_kernel)

add_library(halyard_matvec_int8 OBJECT ${demo_kernels}/matvec_int8.cpp)
target_include_directories(halyard_matvec_int8 PUBLIC ${demo_kernels})
target_link_libraries(halyard_matvec_int8 PRIVATE halyard_options halyard_highway)

# Their time does not grow with a job's size, so optimising them would only lengthen the build.
set(unoptimised cache_folders.cpp devices.cpp inspect.cpp interface_file.cpp job_shaders.cpp
    main.cpp output_files.cpp pack.cpp plan.cpp reports.cpp run.cpp with_device.cpp)
set_source_files_properties(${unoptimised} PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

add_executable(halyard_cli
  array_type.cpp
  build_outputs.cpp
  demo.cpp
  demo_chain.cpp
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
  halyard_options halyard::halyard halyard::compiler halyard_matvec_int8
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS HALYARD_VERSION="${PROJECT_VERSION}")
