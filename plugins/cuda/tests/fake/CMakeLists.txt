# It has the driver's file name, in a folder of its own, so LD_LIBRARY_PATH puts it in that place.
add_library(halyard_fake_cuda SHARED driver.cpp modules.cpp streams.cpp threads.cpp)
set_target_properties(halyard_fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fake)
target_include_directories(halyard_fake_cuda PUBLIC .)
target_link_libraries(halyard_fake_cuda PRIVATE halyard_cuda_options)
target_link_options(halyard_fake_cuda PRIVATE -Wl,--no-undefined)

# A misaligned access traps, as on a GPU. For `extern __shared__` in a template, g++ 12 would call
# an initialiser that does not exist.
set(twin_options -w -fno-strict-aliasing -ffp-contract=off -fsanitize=alignment
    -fsanitize-undefined-trap-on-error $<$<CXX_COMPILER_ID:GNU>:-fno-extern-tls-init>)

# Each source is also compiled for real, and assembled for an H100 by ptxas.
foreach(source IN LISTS fake_kernels)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.ptx ${name}.cubin ${name}.twins.cpp
    COMMAND ${nvcc} -ptx -arch=compute_90 -std=c++17 -I${halyard_headers} ${source} -o ${name}.ptx
            -MD -MF ${name}.d
    COMMAND ${toolkit}/bin/ptxas -arch=sm_90 --warning-as-error ${name}.ptx -o ${name}.cubin
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DPTX=${name}.ptx -DOUTPUT=${name}.twins.cpp
            -P ${CMAKE_CURRENT_SOURCE_DIR}/write_twins.cmake
    DEPENDS ${source} write_twins.cmake
    DEPFILE ${name}.d
    COMMENT "Compiling ${name}.cu"
    VERBATIM)
  target_sources(halyard_fake_cuda PRIVATE ${name}.twins.cpp)
  set_source_files_properties(${name}.twins.cpp PROPERTIES COMPILE_OPTIONS "${twin_options}")
endforeach()
