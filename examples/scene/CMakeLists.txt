find_package(PNG REQUIRED)
find_path(HALYARD_IMGUI_INCLUDE_DIR imgui_impl_glfw.h HINTS ${HALYARD_SCENE_PREFIX}/include REQUIRED)
find_library(HALYARD_IMGUI_LIBRARY imgui HINTS ${HALYARD_SCENE_PREFIX}/lib REQUIRED)
find_package(glfw3 3.4 CONFIG REQUIRED HINTS ${HALYARD_SCENE_PREFIX})
find_package(glm CONFIG REQUIRED HINTS ${HALYARD_SCENE_PREFIX})

add_executable(halyard_scene
  imgui_renderer.cpp main.cpp meshes.cpp options.cpp panel.cpp renderer.cpp screenshot.cpp
  window.cpp world.cpp)
set_target_properties(halyard_scene PROPERTIES OUTPUT_NAME halyard-scene)
target_include_directories(halyard_scene SYSTEM PRIVATE ${HALYARD_IMGUI_INCLUDE_DIR})
target_link_libraries(halyard_scene PRIVATE
  halyard_options halyard::halyard PNG::PNG glfw glm::glm-header-only ${HALYARD_IMGUI_LIBRARY})
# Its own code does little in a frame, so optimising it would only lengthen the build.
target_compile_options(halyard_scene PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
# Dear ImGui's prefix may have a libEGL that finds no driver. A RUNPATH, unlike an RPATH, serves only
# the program's own libraries, so a backend that opens libEGL still gets the system's.
target_link_options(halyard_scene PRIVATE LINKER:--enable-new-dtags,--allow-shlib-undefined)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
find_program(HALYARD_SPIRV_CROSS spirv-cross)
if(HALYARD_SPIRV_CROSS)
  set(for_gles --glsl-es)
endif()
halyard_add_shaders(halyard_scene NAME scene::shaders SOURCES ${shaders} OPTIONS ${for_gles})
halyard_add_shaders(halyard_scene NAME scene::bindless_shaders
  SOURCES shaders/cutout.frag shaders/material.frag DEFINES BINDLESS)
