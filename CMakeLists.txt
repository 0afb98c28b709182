cmake_minimum_required(VERSION 3.25)
file(STRINGS include/halyard/version.h version REGEX "define HALYARD_VERSION_STRING")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(halyard VERSION ${version} LANGUAGES CXX
        DESCRIPTION "A GPU hardware abstraction layer that records once and replays")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/halyard/version.h)

include(CMakeDependentOption)
option(HALYARD_BACKEND_VULKAN "Build the Vulkan backend into the runtime" ON)
cmake_dependent_option(HALYARD_BACKEND_CPU "Build the CPU backend into the runtime" ON "LINUX OR ANDROID" OFF)
option(HALYARD_STATIC "Build the runtime and the profile library as static libraries" OFF)
option(HALYARD_BUILD_TOOLS "Build the shader compiler library and the halyard command" ON)
# They need a command to pack their kernels, and they examine the whole shared library.
cmake_dependent_option(HALYARD_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL}
  "HALYARD_BUILD_TOOLS OR HALYARD_PACK_PROGRAM;HALYARD_BACKEND_VULKAN;HALYARD_BACKEND_CPU;NOT HALYARD_STATIC" OFF)
option(HALYARD_BUILD_PYTHON "Build the Python module (needs the tools, and nanobind)" OFF)
option(HALYARD_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
if(SKBUILD)  # pip has installed wgpu-py for the build.
  find_path(HALYARD_WEBGPU_HEADERS wgpu.h PATH_SUFFIXES wgpu/resources REQUIRED)
endif()
set(HALYARD_WEBGPU_HEADERS "" CACHE PATH
  "The folder with wgpu-native 29's webgpu.h and wgpu.h; libhalyard_webgpu is built if it is set")
set(HALYARD_NODE_PREFIX "" CACHE PATH "Where Node is; the npm package can be built if it is set")
set(HALYARD_WGPU_PREFIX "" CACHE PATH "Where wgpu-native is; the benchmarks are built if it is set")
set(HALYARD_SCENE_PREFIX "" CACHE PATH "Where Dear ImGui, GLFW and GLM are; examples/scene is built if it is set")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-fexceptions -frtti)  # The parent project may go without them.
endif()

set(halyard_library_type SHARED)
if(HALYARD_STATIC)
  set(halyard_library_type STATIC)
endif()

include(cmake/dependencies.cmake)
include(cmake/embed_text.cmake)
include(cmake/exports.cmake)
include(cmake/sanitizers.cmake)
include(cmake/shaders.cmake)

# The public headers alone, which is all that a plugin needs.
add_library(halyard_backend INTERFACE)
add_library(halyard::backend ALIAS halyard_backend)
target_include_directories(halyard_backend INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# How all of the project's own code is compiled.
add_library(halyard_options INTERFACE)
target_link_libraries(halyard_options INTERFACE halyard_backend)
target_compile_options(halyard_options INTERFACE
  $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers -ffunction-sections -fdata-sections>
  # Clang 19 warns about the inside of libstdc++ 12's std::stable_sort.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

# For code that includes headers from src/, as "plan/schedule.hpp".
add_library(halyard_internal INTERFACE)
target_include_directories(halyard_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(halyard_internal INTERFACE halyard_options)

# Depends on every generated header, so that clang-tidy can run without a full build.
add_custom_target(halyard_generated)

add_subdirectory(src/os)
add_subdirectory(src/bundle)
add_subdirectory(src/cache)
add_subdirectory(src/plan)
if(HALYARD_BACKEND_CPU)
  add_subdirectory(src/backends/cpu)
endif()
if(HALYARD_BACKEND_VULKAN)
  add_subdirectory(src/backends/vulkan)
endif()
add_subdirectory(src/runtime)
add_subdirectory(src/profile)

if(HALYARD_BUILD_TOOLS OR HALYARD_BUILD_TESTS)
  add_subdirectory(examples/shaders)
endif()
if(HALYARD_BUILD_TOOLS)
  add_subdirectory(src/io)
  add_subdirectory(src/compiler)
  add_subdirectory(src/job)
  add_subdirectory(src/cli)
  if(HALYARD_WEBGPU_HEADERS)
    add_subdirectory(frontends/webgpu)
    if(HALYARD_NODE_PREFIX)
      add_subdirectory(frontends/node)
    endif()
  endif()
  if(HALYARD_BUILD_PYTHON)
    add_subdirectory(python)
  endif()
endif()
if(HALYARD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HALYARD_BUILD_TOOLS AND HALYARD_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(HALYARD_BUILD_TOOLS AND HALYARD_BACKEND_VULKAN AND HALYARD_BACKEND_CPU AND HALYARD_WGPU_PREFIX)
  add_subdirectory(bench)
endif()

if(HALYARD_INSTALL)
  include(cmake/install.cmake)
endif()
