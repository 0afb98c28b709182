# The CUDA backend. It is a project of its own, and needs only an installed Halyard and nvcc.
cmake_minimum_required(VERSION 3.25)
project(halyard_cuda VERSION 0.1.0 LANGUAGES CXX)

option(HALYARD_CUDA_BUILD_TESTS "Build the tests and the benchmark" ON)
set(HALYARD_SOURCE_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH
    "Where the tests and the benchmark find Halyard's examples and workloads")

include(GNUInstallDirs)
find_package(halyard 0.1 REQUIRED)

# Nothing of the toolkit's is linked, so its compiler and one header are enough.
find_program(HALYARD_NVCC nvcc REQUIRED)
file(REAL_PATH ${HALYARD_NVCC} toolkit)
cmake_path(SET toolkit NORMALIZE ${toolkit}/../..)
find_path(HALYARD_CUDA_INCLUDE_DIR cuda.h REQUIRED
          HINTS ${toolkit}/include ${toolkit}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
set(nvcc ${HALYARD_NVCC} -ccbin ${CMAKE_CXX_COMPILER} -Wno-deprecated-gpu-targets)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_library(halyard_cuda_options INTERFACE)
target_include_directories(halyard_cuda_options SYSTEM INTERFACE ${HALYARD_CUDA_INCLUDE_DIR})
target_link_libraries(halyard_cuda_options INTERFACE halyard::backend)
target_compile_options(halyard_cuda_options INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

# Machine code for every major architecture needs no JIT, which would refuse PTX from an nvcc newer
# than the driver. The PTX that comes with it is for architectures still to come.
add_custom_command(OUTPUT transfer_image.cpp
  COMMAND ${nvcc} -fatbin -arch=all-major --no-compress ${PROJECT_SOURCE_DIR}/src/transfer.cu
          -o transfer.fatbin
  COMMAND ${toolkit}/bin/bin2c --name halyard_transfer_image --type longlong transfer.fatbin
          > transfer_image.cpp
  DEPENDS src/transfer.cu
  COMMENT "Compiling the transfer kernels"
  VERBATIM)

add_library(halyard_backend_cuda MODULE
  src/adapter.cpp
  src/backend.cpp
  src/device.cpp
  src/failure.cpp
  src/functions.cpp
  src/instance.cpp
  src/kernel.cpp
  src/module.cpp
  src/pool.cpp
  src/queue.cpp
  src/recording.cpp
  src/spans.cpp
  src/transfer.cpp
  transfer_image.cpp)
target_link_libraries(halyard_backend_cuda PRIVATE halyard_cuda_options ${CMAKE_DL_LIBS})
target_link_options(halyard_backend_cuda PRIVATE -Wl,--no-undefined)
halyard_export_plugin(halyard_backend_cuda)
install(TARGETS halyard_backend_cuda LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/halyard)

if(HALYARD_CUDA_BUILD_TESTS)
  set(matvec ${HALYARD_SOURCE_DIR}/examples/shaders/matvec_int8)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
