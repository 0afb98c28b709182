# The fuzzers, which `./dev fuzz` builds with clang. Each has its own instrumented copy of the
# sources that read its input, and takes anything else from a finished build.
cmake_minimum_required(VERSION 3.25)
project(halyard_fuzzers LANGUAGES CXX)

set(HALYARD_LIBRARY_DIR "" CACHE PATH "The lib folder of a finished build of Halyard")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(HALYARD_BUILD_TOOLS ON)
include(${root}/cmake/dependencies.cmake)

add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
  -fno-sanitize=vptr -gline-tables-only -Wno-deprecated-declarations)
add_compile_definitions(_GLIBCXX_ASSERTIONS SPV_ENABLE_UTILITY_CODE)
add_link_options(-fsanitize=address,undefined,fuzzer)
include_directories(${root}/include ${root}/src)
link_libraries(halyard_xxhash)

# instrumented(NAME PATTERN...): a library of those sources under src/.
function(instrumented name)
  list(TRANSFORM ARGN PREPEND ${root}/src/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/vulkan_[^/]*$")
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# fuzzer(NAME SOURCES ... LIBRARIES ...): the program fuzz_NAME, from NAME.cpp and the sources.
function(fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(fuzz_${name} ${name}.cpp ${arg_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES})
endfunction()

instrumented(bundle bundle/*.cpp)
add_custom_command(OUTPUT bundle_generated.h
  COMMAND flatbuffers::flatc --cpp --cpp-std c++17 --scoped-enums ${root}/src/bundle/bundle.fbs
  DEPENDS ${root}/src/bundle/bundle.fbs)
target_sources(bundle PRIVATE bundle_generated.h)
target_include_directories(bundle PRIVATE ${PROJECT_BINARY_DIR})

instrumented(os os/posix/*.cpp)
instrumented(cache cache/*.cpp)
target_link_libraries(cache PUBLIC os)
instrumented(plan plan/*.cpp)
instrumented(runtime runtime/*/*.cpp)
target_link_libraries(runtime PUBLIC bundle cache plan ${CMAKE_DL_LIBS})

instrumented(spirv compiler/spirv/*.cpp compiler/glsl_es/arithmetic.cpp compiler/glsl_es/naming.cpp)
target_link_libraries(spirv PUBLIC bundle fmt::fmt SPIRV-Tools SPIRV-Tools-opt)

instrumented(text io/*.cpp)
target_link_libraries(text PUBLIC simdutf::simdutf)
instrumented(source_cache compiler/source_cache.cpp compiler/source_files.cpp compiler/language.cpp)
target_link_libraries(source_cache PUBLIC cache text fmt::fmt SPIRV-Tools ${CMAKE_DL_LIBS})

instrumented(native compiler/native/attach.cpp compiler/native/elf.cpp compiler/native/ptx.cpp)
target_link_libraries(native PUBLIC fmt::fmt)

instrumented(jobs job/input/*.cpp job/formats/*.cpp job/file/*.cpp)
target_link_libraries(jobs PUBLIC text fmt::fmt nlohmann_json::nlohmann_json PNG::PNG)
foreach(library halyard halyard_compiler halyard_profile)
  target_link_libraries(jobs PUBLIC ${HALYARD_LIBRARY_DIR}/lib${library}.so)
endforeach()

fuzzer(bundle SOURCES bundle_mutator.cpp idle_backend.cpp LIBRARIES runtime)
fuzzer(spirv SOURCES spirv_mutator.cpp LIBRARIES spirv)
fuzzer(cache LIBRARIES source_cache)
target_compile_options(fuzz_cache PRIVATE -fno-access-control)  # For the key of an entry.
fuzzer(native LIBRARIES native)
fuzzer(job SOURCES json_mutator.cpp LIBRARIES jobs)
fuzzer(npy LIBRARIES jobs)
