find_package(fmt REQUIRED)

# The workloads, the sampling and the report are those of Halyard's own benchmark.
set(shared ${HALYARD_SOURCE_DIR}/bench)
add_executable(halyard_cuda_bench
  cuda_runner.cpp
  main.cpp
  ../src/failure.cpp
  ../src/functions.cpp
  ${shared}/report.cpp
  ${shared}/runners/halyard_runner.cpp
  ${shared}/sampling.cpp
  ${shared}/workload.cpp
  ${shared}/workloads/matvec_chain.cpp
  ${shared}/workloads/step_chain.cpp)
set_target_properties(halyard_cuda_bench PROPERTIES OUTPUT_NAME halyard-cuda-bench)
target_include_directories(halyard_cuda_bench PRIVATE ../src ${shared})
target_link_libraries(halyard_cuda_bench PRIVATE
  halyard_cuda_options halyard::halyard fmt::fmt ${CMAKE_DL_LIBS})
# The CPU's reference reads gigabytes, and g++ vectorises its loops only at this level.
set_source_files_properties(${shared}/workloads/matvec_chain.cpp ${shared}/workload.cpp
                            PROPERTIES COMPILE_OPTIONS -O3)

foreach(name step stream)
  halyard_add_shaders(halyard_cuda_bench NAME halyard::bench::${name}
                      SOURCES ${shared}/shaders/${name}.comp ${name}.cu)
endforeach()
halyard_add_shaders(halyard_cuda_bench NAME halyard::bench::matvec_int8
                    SOURCES ${matvec}.comp ${matvec}.cu)
