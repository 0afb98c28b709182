# No test here skips: without a device or a tool, it fails with the reason.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
if(NOT TARGET halyard::conformance)
  message(FATAL_ERROR "the tests need Halyard's component \"conformance\" to be installed")
endif()
set(HALYARD_SCENE "" CACHE FILEPATH "The program halyard-scene, to compare its pictures")

function(add_gles_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME gles.${name} COMMAND ${arg_COMMAND})
  list(APPEND arg_ENVIRONMENT HALYARD_BACKEND_PATH=$<TARGET_FILE:halyard_backend_gles>)
  set_tests_properties(gles.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${halyard_CONFORMANCE_DIR}/*)
list(FILTER shaders INCLUDE REGEX "\\.(comp|vert|frag|task|mesh)$")
set(bundle ${PROJECT_BINARY_DIR}/conformance.hyb)
add_custom_command(OUTPUT ${bundle}
  COMMAND halyard::cli pack ${shaders} --glsl-es --no-cache -o ${bundle} --depfile ${bundle}.d
  DEPENDS halyard::cli halyard::compiler ${shaders}
  DEPFILE ${bundle}.d
  COMMENT "Packing conformance.hyb"
  VERBATIM)
add_custom_target(halyard_gles_conformance_bundle ALL DEPENDS ${bundle})

set(conformance $<TARGET_FILE:halyard::conformance> --device gles --kernels ${bundle})
add_gles_test(conformance COMMAND ${conformance})

# Mesa as OpenGL ES 3.1, without the extensions that the backend can do without. Other drivers ignore
# these variables.
set(hidden
  EXT_clip_control EXT_depth_clamp EXT_polygon_offset_clamp EXT_render_snorm EXT_texture_norm16
  EXT_float_blend OES_texture_float_linear OES_viewport_array OES_texture_view EXT_texture_view
  OES_draw_buffers_indexed EXT_draw_buffers_indexed OES_gpu_shader5 EXT_gpu_shader5
  OES_texture_cube_map_array EXT_texture_cube_map_array EXT_texture_filter_anisotropic)
list(JOIN hidden " -GL_" hidden)
add_gles_test(conformance_on_es31 COMMAND ${conformance} --gtest_filter=*Graphics*
  ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.1 "MESA_EXTENSION_OVERRIDE=-GL_${hidden}")

add_executable(halyard_gles_exit_test exit_test.cpp)
target_link_libraries(halyard_gles_exit_test PRIVATE halyard_gles_options halyard::halyard)
target_compile_options(halyard_gles_exit_test PRIVATE -O0)
add_gles_test(exit COMMAND $<TARGET_FILE:halyard_gles_exit_test>
  ENVIRONMENT MESA_SHADER_CACHE_DISABLE=true)

add_gles_test(bench COMMAND $<TARGET_FILE:halyard_gles_bench> --smoke)

# These use the fixtures of the command's own tests.
set(pytest Python3::Interpreter -B -m pytest -q -p conftest
           -o cache_dir=${CMAKE_CURRENT_BINARY_DIR}/cache)
set(paths HALYARD_BINARY=$<TARGET_FILE:halyard::cli> PYTHONPATH=${HALYARD_SOURCE_DIR}/tests/cli)
add_gles_test(jobs COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_jobs.py ENVIRONMENT ${paths})
if(HALYARD_SCENE)
  add_gles_test(scene COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_scene.py
    ENVIRONMENT ${paths} HALYARD_SCENE=${HALYARD_SCENE})
endif()
