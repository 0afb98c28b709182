# The inside of the library, which the command also uses directly.
add_library(halyard_job_objects OBJECT
  file/bindings.cpp
  file/buffers.cpp
  file/constants.cpp
  file/copy.cpp
  file/dispatch.cpp
  file/interface_file.cpp
  file/job_file.cpp
  file/packed_shader.cpp
  file/parameters.cpp
  file/reader.cpp
  file/render.cpp
  file/shaders.cpp
  file/textures.cpp
  formats/array_type.cpp
  formats/integer_bounds.cpp
  formats/json_node.cpp
  formats/json_parser.cpp
  formats/json_syntax.cpp
  formats/npy.cpp
  formats/png_file.cpp
  formats/texels.cpp
  input/input_file.cpp
  input/spelling.cpp
  loading/device_shaders.cpp
  loading/job_recorder.cpp
  loading/loaded_job.cpp)
target_link_libraries(halyard_job_objects PUBLIC
  halyard_io halyard::halyard halyard::compiler halyard::profile
  fmt::fmt nlohmann_json::nlohmann_json PNG::PNG)

add_library(halyard_job SHARED api/job.cpp)
add_library(halyard::job ALIAS halyard_job)
target_link_libraries(halyard_job PUBLIC halyard::halyard halyard::compiler
  PRIVATE $<BUILD_INTERFACE:halyard_job_objects>)
halyard_export_only_the_api(halyard_job)
