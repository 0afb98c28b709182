# A part of Halyard's build, or a project of its own against an installed Halyard.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET halyard::halyard)
  project(halyard_python LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  find_package(halyard CONFIG REQUIRED)
endif()

find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind 2.12 CONFIG REQUIRED)

# It uses the public API alone.
nanobind_add_module(halyard_python STABLE_ABI NB_SUPPRESS_WARNINGS
  core/bindings.cpp
  core/buffers.cpp
  core/commands.cpp
  core/devices.cpp
  core/errors.cpp
  core/field.cpp
  core/gil.cpp
  core/jobs.cpp
  core/module.cpp
  core/prints.cpp
  core/profiles.cpp
  core/programs.cpp
  core/render_pipelines.cpp
  core/shaders.cpp
  core/textures.cpp
  core/tuning.cpp
  core/values.cpp)
set_target_properties(nanobind-static-abi3 PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
target_link_libraries(halyard_python PRIVATE
  halyard::halyard halyard::compiler halyard::job halyard::profile $<TARGET_NAME_IF_EXISTS:halyard_options>)


# The build folder holds a package that can be imported, whose Python files are links to the sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/halyard)
set_target_properties(halyard_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}$<0:> UNITY_BUILD_BATCH_SIZE 0)
file(MAKE_DIRECTORY ${package}/bin)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/halyard halyard/*.py*)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/halyard/${source} ${package}/${source} SYMBOLIC)
endforeach()
add_custom_command(TARGET halyard_python POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:halyard::cli> ${package}/bin/halyard)

add_dependencies(halyard_python halyard::cli)
if(TARGET halyard::webgpu)
  add_dependencies(halyard_python halyard::webgpu)
  set(webgpu $<TARGET_FILE_DIR:halyard::halyard>/libhalyard_webgpu.so)
  add_custom_command(TARGET halyard_python POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E make_directory ${package}/lib
    COMMAND ${CMAKE_COMMAND} -E create_symlink ${webgpu} ${package}/lib/libhalyard_webgpu.so)
endif()

add_executable(halyard_replay EXCLUDE_FROM_ALL bench/replay.cpp)
set_target_properties(halyard_replay PROPERTIES OUTPUT_NAME halyard-replay)
target_link_libraries(halyard_replay PRIVATE halyard::halyard $<TARGET_NAME_IF_EXISTS:halyard_options>)

if(SKBUILD)
  find_program(HALYARD_PATCHELF patchelf REQUIRED)
  install(CODE "
    set(module [[$<TARGET_FILE:halyard_python>]])
    set(command [[$<TARGET_FILE:halyard::cli>]])
    set(webgpu [[${webgpu}]])
    set(patchelf [[${HALYARD_PATCHELF}]])
    set(strip [[${CMAKE_STRIP}]])
    set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
    include([[${CMAKE_CURRENT_SOURCE_DIR}/install_binaries.cmake]])" COMPONENT python)
endif()
