# The OpenGL ES backend. It is a project of its own, and needs only an installed Halyard and
# Khronos's headers.
cmake_minimum_required(VERSION 3.25)
project(halyard_gles VERSION 0.1.0 LANGUAGES CXX)

option(HALYARD_GLES_BUILD_TESTS "Build the tests and the benchmark" ON)
set(HALYARD_SOURCE_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH
    "Where the tests and the benchmark find Halyard's examples and workloads")

include(GNUInstallDirs)
find_package(halyard 0.1 REQUIRED)
find_package(Threads REQUIRED)

# Only their own folders are shown to the compiler, which may have a C library other than the one
# that they are installed beside.
find_path(HALYARD_GLES_INCLUDE_DIR GLES3/gl32.h)
if(NOT HALYARD_GLES_INCLUDE_DIR OR NOT EXISTS ${HALYARD_GLES_INCLUDE_DIR}/EGL/egl.h)
  message(FATAL_ERROR "the headers of EGL and OpenGL ES are missing; on Debian, install libgles-dev")
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/khronos)
foreach(folder EGL GLES2 GLES3 KHR)
  file(CREATE_LINK ${HALYARD_GLES_INCLUDE_DIR}/${folder} ${PROJECT_BINARY_DIR}/khronos/${folder}
       SYMBOLIC)
endforeach()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_library(halyard_gles_options INTERFACE)
target_include_directories(halyard_gles_options SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/khronos)
target_compile_definitions(halyard_gles_options INTERFACE EGL_NO_X11)
target_link_libraries(halyard_gles_options INTERFACE halyard::backend Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(halyard_gles_options INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

add_library(halyard_backend_gles MODULE
  src/adapter.cpp
  src/backend.cpp
  src/buffer.cpp
  src/context.cpp
  src/device.cpp
  src/draw_state.cpp
  src/egl.cpp
  src/encoder.cpp
  src/encoder_draws.cpp
  src/formats.cpp
  src/functions.cpp
  src/instance.cpp
  src/passes.cpp
  src/payload.cpp
  src/process_exit.cpp
  src/program.cpp
  src/queries.cpp
  src/queue.cpp
  src/resize.cpp
  src/sampler.cpp
  src/texture.cpp
  src/timer.cpp
  src/transfers.cpp
  src/worker.cpp)
set_target_properties(halyard_backend_gles PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_link_libraries(halyard_backend_gles PRIVATE halyard_gles_options)
target_link_options(halyard_backend_gles PRIVATE -Wl,--no-undefined)
halyard_export_plugin(halyard_backend_gles)
install(TARGETS halyard_backend_gles LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/halyard)

if(HALYARD_GLES_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
