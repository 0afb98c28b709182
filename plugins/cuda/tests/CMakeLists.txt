find_package(GTest REQUIRED)
find_path(HALYARD_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
if(NOT TARGET halyard::conformance)
  message(FATAL_ERROR "the tests need Halyard's component \"conformance\" to be installed")
endif()

get_target_property(halyard_headers halyard::backend INTERFACE_INCLUDE_DIRECTORIES)
set(fake_kernels
  ${halyard_CONFORMANCE_DIR}/native.cu
  ${matvec}.cu
  ${PROJECT_SOURCE_DIR}/bench/step.cu
  ${PROJECT_SOURCE_DIR}/bench/stream.cu
  ${PROJECT_SOURCE_DIR}/src/transfer.cu
  ${PROJECT_SOURCE_DIR}/tests/kernels.cu)
add_subdirectory(fake)

set(with_plugin HALYARD_BACKEND_PATH=set:$<TARGET_FILE:halyard_backend_cuda>)
set(with_fake LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:halyard_fake_cuda>)

function(test_on_fake name)
  add_test(NAME fake.${name} COMMAND ${ARGN})
  set_tests_properties(fake.${name} PROPERTIES TIMEOUT 300
                       ENVIRONMENT_MODIFICATION "${with_plugin};${with_fake}")
endfunction()

# Adds fake.NAME, and gpu.NAME for the real driver.
function(test_on_both name)
  test_on_fake(${name} ${ARGN})
  add_test(NAME gpu.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_gpu.sh $<TARGET_FILE:halyard::cli> ${ARGN})
  set_tests_properties(gpu.${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
                       ENVIRONMENT_MODIFICATION "${with_plugin}")
endfunction()

add_library(halyard_cuda_test_kernels STATIC)
halyard_add_shaders(halyard_cuda_test_kernels NAME halyard::cuda::test_kernels
                    SOURCES kernels.json kernels.cu OPTIONS --cuda-arch compute_75,sm_90)
target_include_directories(halyard_cuda_test_kernels INTERFACE
                           ${CMAKE_CURRENT_BINARY_DIR}/halyard_cuda_test_kernels.shaders)

foreach(name device driver)
  add_executable(halyard_cuda_${name}_test ${name}_test.cpp)
  target_link_libraries(halyard_cuda_${name}_test PRIVATE
    halyard_cuda_options halyard_cuda_test_kernels halyard::halyard GTest::gtest_main)
  target_compile_options(halyard_cuda_${name}_test PRIVATE -O0)
endforeach()
target_link_libraries(halyard_cuda_driver_test PRIVATE halyard_fake_cuda)
test_on_fake(driver $<TARGET_FILE:halyard_cuda_driver_test>)
test_on_both(device $<TARGET_FILE:halyard_cuda_device_test>)
test_on_both(bench $<TARGET_FILE:halyard_cuda_bench> --smoke)

# pack(NAME SOURCES file... [OPTIONS option...]) makes NAME.hyb in the build folder.
function(pack name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  set(output ${PROJECT_BINARY_DIR}/${name}.hyb)
  add_custom_command(OUTPUT ${output}
    COMMAND halyard::cli pack ${arg_SOURCES} ${arg_OPTIONS} --no-cache -o ${output}
            --depfile ${output}.d
    DEPENDS halyard::cli ${arg_SOURCES}
    DEPFILE ${output}.d
    COMMENT "Packing ${name}.hyb"
    VERBATIM)
  add_custom_target(halyard_cuda_${name}_bundle ALL DEPENDS ${output})
endfunction()

file(GLOB interfaces CONFIGURE_DEPENDS ${halyard_CONFORMANCE_DIR}/*.comp)
pack(conformance SOURCES ${interfaces} ${halyard_CONFORMANCE_DIR}/native.cu)
test_on_both(conformance $<TARGET_FILE:halyard::conformance> --device cuda
             --kernels ${PROJECT_BINARY_DIR}/conformance.hyb)

pack(demo SOURCES ${matvec}.comp ${matvec}.cpp ${matvec}.cu
     OPTIONS -I ${HALYARD_HIGHWAY_INCLUDE_DIR})
test_on_both(demo ${CMAKE_CURRENT_SOURCE_DIR}/demo_test.sh $<TARGET_FILE:halyard::cli>
             ${PROJECT_BINARY_DIR}/demo.hyb)
