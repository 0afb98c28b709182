set(HALYARD_PACK_PROGRAM "" CACHE FILEPATH
    "A halyard command for halyard_add_shaders to run in place of the one that is built here")

# halyard_add_shaders(TARGET NAME [namespace::]function SOURCES file...
#                     [INCLUDE_DIRECTORIES folder...] [DEFINES name[=value]...] [OPTIONS option...])
#
# Packs the sources into one bundle at build time, and embeds it in TARGET, whose own code can then
# include "function.hpp" and pass `function()` to Bundle::from_memory. OPTIONS go to `halyard pack`,
# which runs in the current source folder.
function(halyard_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME" "SOURCES;INCLUDE_DIRECTORIES;DEFINES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_NAME MATCHES "^((.+)::)?([A-Za-z_][A-Za-z0-9_]*)$")
    message(FATAL_ERROR "usage: halyard_add_shaders(TARGET NAME app::shaders SOURCES FILE...)")
  endif()
  set(namespace "${CMAKE_MATCH_2}")
  set(function ${CMAKE_MATCH_3})

  if(HALYARD_PACK_PROGRAM)
    set(program ${HALYARD_PACK_PROGRAM})
  elseif(TARGET halyard::cli)
    set(program $<TARGET_FILE:halyard::cli>)
  else()
    message(FATAL_ERROR "halyard_add_shaders needs HALYARD_BUILD_TOOLS or HALYARD_PACK_PROGRAM")
  endif()

  list(TRANSFORM arg_INCLUDE_DIRECTORIES PREPEND -I)
  list(TRANSFORM arg_DEFINES PREPEND -D)

  # C++ kernels are for the machine that the project is built for.
  if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
    list(PREPEND arg_OPTIONS --cxx-flag=--target=${CMAKE_CXX_COMPILER_TARGET})
  endif()
  if(CMAKE_SYSROOT)
    list(PREPEND arg_OPTIONS --cxx-flag=--sysroot=${CMAKE_SYSROOT})
  endif()

  # The header is written now and does not depend on the shaders, so editing one recompiles no code
  # of the target's, and tools can read that code before anything is built.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
  set(declaration "std::span<const std::byte> ${function}();")
  if(namespace)
    set(declaration "namespace ${namespace} {\n${declaration}\n}")
  endif()
  file(CONFIGURE OUTPUT ${folder}/${function}.hpp @ONLY CONTENT
       "#pragma once\n\n#include <cstddef>\n#include <span>\n\n@declaration@\n")

  set(output ${folder}/${function}.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER}
            ${program} pack ${arg_SOURCES} ${arg_INCLUDE_DIRECTORIES} ${arg_DEFINES} ${arg_OPTIONS}
            --no-cache --embed ${arg_NAME} -o ${output} --depfile ${output}.d
    DEPENDS ${program} ${arg_SOURCES}
    DEPFILE ${output}.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Packing ${arg_NAME}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} PRIVATE ${folder})
  target_compile_features(${target} PRIVATE cxx_std_20)
endfunction()
