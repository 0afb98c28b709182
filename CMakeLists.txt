cmake_minimum_required(VERSION 3.25)
project(halyard VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A GPU hardware abstraction layer that records once and replays")

option(HALYARD_BUILD_TOOLS "Build the shader compiler library and the halyard command" ON)
option(HALYARD_BUILD_TESTS "Build the tests (needs the tools, or HALYARD_PACK_PROGRAM)" ${PROJECT_IS_TOP_LEVEL})
option(HALYARD_BUILD_PYTHON "Build the Python module (needs the tools, and nanobind)" OFF)
option(HALYARD_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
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

if(NOT HALYARD_BUILD_TOOLS AND NOT HALYARD_PACK_PROGRAM)
  set(HALYARD_BUILD_TESTS OFF)  # Nothing could pack their kernels.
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

add_subdirectory(src/bundle)
add_subdirectory(src/cache)
add_subdirectory(src/plan)
add_subdirectory(src/backends/cpu)
add_subdirectory(src/backends/vulkan)
add_subdirectory(src/runtime)
add_subdirectory(src/profile)

if(HALYARD_BUILD_TOOLS OR HALYARD_BUILD_TESTS)
  add_subdirectory(examples/shaders)
endif()
if(HALYARD_BUILD_TOOLS)
  add_subdirectory(src/io)
  add_subdirectory(src/compiler)
  add_subdirectory(src/cli)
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
if(HALYARD_BUILD_TOOLS AND HALYARD_WGPU_PREFIX)
  add_subdirectory(bench)
endif()

if(HALYARD_INSTALL)
  include(cmake/install.cmake)
endif()
