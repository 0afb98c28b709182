find_package(fmt REQUIRED)

# The workloads, the sampling and the report are those of Halyard's own benchmark.
set(shared ${HALYARD_SOURCE_DIR}/bench)
add_executable(halyard_gles_bench
  gles_runner.cpp
  main.cpp
  ../src/egl.cpp
  ../src/functions.cpp
  ${shared}/report.cpp
  ${shared}/runners/halyard_runner.cpp
  ${shared}/sampling.cpp
  ${shared}/workload.cpp
  ${shared}/workloads/step_chain.cpp)
set_target_properties(halyard_gles_bench PROPERTIES OUTPUT_NAME halyard-gles-bench UNITY_BUILD ON
                      UNITY_BUILD_BATCH_SIZE 0)
# Of its own code, only the calls by hand take a share of what is timed.
target_compile_options(halyard_gles_bench PRIVATE -O0)
set_source_files_properties(gles_runner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O2)
target_include_directories(halyard_gles_bench PRIVATE ../src ${shared})
target_link_libraries(halyard_gles_bench PRIVATE halyard_gles_options halyard::halyard fmt::fmt)
halyard_add_shaders(halyard_gles_bench NAME halyard::bench::step
                    SOURCES ${shared}/shaders/step.comp OPTIONS --glsl-es)
