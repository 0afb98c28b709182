# oneTBB's prefix may have a C++ library of its own, which must stay off the search paths. So each
# peer is linked from a copy, called `file`, in a folder that holds nothing else.
function(halyard_import_peer name prefix header file)
  find_path(headers ${header} HINTS ${prefix}/include ${prefix} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_library(library NAMES ${file} ${ARGN} HINTS ${prefix}/lib ${prefix} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  configure_file(${library} peers/${file} COPYONLY)
  add_library(${name} SHARED IMPORTED)
  set_target_properties(${name} PROPERTIES
    IMPORTED_LOCATION ${CMAKE_CURRENT_BINARY_DIR}/peers/${file} INTERFACE_INCLUDE_DIRECTORIES ${headers})
endfunction()
halyard_import_peer(halyard_wgpu ${HALYARD_WGPU_PREFIX} wgpu.h libwgpu_native.so wgpu_native-release)
set_target_properties(halyard_wgpu PROPERTIES IMPORTED_NO_SONAME TRUE)
set(HALYARD_TBB_PREFIX ${HALYARD_WGPU_PREFIX} CACHE PATH "Where oneTBB is, for the benchmarks")
halyard_import_peer(halyard_tbb ${HALYARD_TBB_PREFIX} oneapi/tbb.h libtbb.so.12)
find_package(OpenMP REQUIRED COMPONENTS CXX)

set(shaders
  ${PROJECT_SOURCE_DIR}/examples/shaders/matvec_int8.comp
  shaders/dot_tile.comp
  shaders/dot_tile.wgsl
  shaders/frame.frag
  shaders/frame.vert
  shaders/frame.wgsl
  shaders/matvec_int4.comp
  shaders/matvec_int4.wgsl
  shaders/matvec_int8.wgsl
  shaders/matvec_rans.comp
  shaders/matvec_rans.wgsl
  shaders/startup/matmul.comp
  shaders/startup/matmul.wgsl
  shaders/startup/normalise.comp
  shaders/startup/normalise.wgsl
  shaders/startup/scan.comp
  shaders/startup/scan.wgsl
  shaders/startup/sort.comp
  shaders/startup/sort.wgsl
  shaders/startup/stencil.comp
  shaders/startup/stencil.wgsl
  shaders/step.comp
  shaders/step.wgsl
  shaders/straggler.comp
  shaders/stream.comp
  shaders/stream.wgsl
  shaders/tile.frag
  shaders/tile.vert
  shaders/tile.wgsl)

add_executable(halyard_bench EXCLUDE_FROM_ALL
  bench.cpp
  driver_caches.cpp
  frame.cpp
  heap_watch.cpp
  main.cpp
  picture.cpp
  process.cpp
  report.cpp
  sampling.cpp
  shader.cpp
  workload.cpp
  runners/halyard_frames.cpp
  runners/halyard_renderer.cpp
  runners/halyard_runner.cpp
  runners/host_runners.cpp
  runners/vulkan_frames.cpp
  runners/vulkan_runner.cpp
  runners/wgpu_frames.cpp
  runners/wgpu_renderer.cpp
  runners/wgpu_runner.cpp
  workloads/chains.cpp
  workloads/compile.cpp
  workloads/cpu.cpp
  workloads/frames.cpp
  workloads/graphics.cpp
  workloads/matvec.cpp
  workloads/matvec_chain.cpp
  workloads/one_shot.cpp
  workloads/packed.cpp
  workloads/profile.cpp
  workloads/rans.cpp
  workloads/replay.cpp
  workloads/size.cpp
  workloads/startup.cpp
  workloads/startup_kernels.cpp
  workloads/step_chain.cpp
  workloads/upload.cpp
  workloads/webgpu.cpp
  workloads/webgpu_client.cpp)
set_target_properties(halyard_bench PROPERTIES OUTPUT_NAME halyard-bench)
target_include_directories(halyard_bench PRIVATE .)
halyard_embed_text(halyard_bench shaders ${shaders})
target_link_libraries(halyard_bench PRIVATE
  halyard_options halyard::halyard halyard::compiler halyard::profile halyard_matvec_int8
  halyard_tbb halyard_wgpu CLI11::CLI11 fmt::fmt OpenMP::OpenMP_CXX Threads::Threads Vulkan::Headers ${CMAKE_DL_LIBS})
# g++ vectorises the CPU's kernels and references only at this level.
set_source_files_properties(
  workloads/cpu.cpp workloads/matvec_chain.cpp workloads/step_chain.cpp workload.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-O3>)

# The programs whose start is timed. Each links only what it needs, and is found beside halyard-bench.
function(halyard_startup_program name)
  add_executable(halyard_startup_${name} EXCLUDE_FROM_ALL startup/with_${name}.cpp)
  set_target_properties(halyard_startup_${name} PROPERTIES OUTPUT_NAME halyard-startup-${name})
  target_include_directories(halyard_startup_${name} PRIVATE .)
  target_link_libraries(halyard_startup_${name} PRIVATE halyard_options ${ARGN})
  add_dependencies(halyard_bench halyard_startup_${name})
endfunction()
halyard_startup_program(halyard halyard::halyard)
halyard_startup_program(vulkan Vulkan::Headers ${CMAKE_DL_LIBS})
halyard_startup_program(wgpu halyard_wgpu)

add_dependencies(halyard_bench halyard_webgpu)  # It preloads that library in child processes.
