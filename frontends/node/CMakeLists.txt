# The npm package, in the build folder's `node`. Its addon uses webgpu.h alone, and links no library.
include(header_lists.cmake)
find_path(HALYARD_NODE_HEADERS node_api.h HINTS ${HALYARD_NODE_PREFIX}/include/node REQUIRED)
find_program(HALYARD_PATCHELF patchelf HINTS ${HALYARD_NODE_PREFIX}/bin REQUIRED)

add_library(halyard_node_addon MODULE EXCLUDE_FROM_ALL
  addon/calls.cpp
  addon/detachable.cpp
  addon/functions.cpp
  addon/header.cpp
  addon/mailbox.cpp
  addon/module.cpp
  addon/waiters.cpp)
target_compile_definitions(halyard_node_addon PRIVATE NAPI_VERSION=8)
target_include_directories(halyard_node_addon PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(halyard_node_addon
  SYSTEM PRIVATE ${HALYARD_WEBGPU_HEADERS} ${HALYARD_NODE_HEADERS})
target_link_libraries(halyard_node_addon PRIVATE halyard_options Threads::Threads ${CMAKE_DL_LIBS})
# Node unloads an addon with the last worker that uses it, and a library may still call back.
target_link_options(halyard_node_addon PRIVATE LINKER:-z,nodelete)

set(package ${PROJECT_BINARY_DIR}/node)
configure_file(package.json.in ${package}/package.json @ONLY)
set(outputs ${package}/bin/halyard.node)
add_custom_command(OUTPUT ${outputs}
  COMMAND ${CMAKE_COMMAND} -Dbin=${package}/bin -Daddon=$<TARGET_FILE:halyard_node_addon>
    -Dwebgpu=$<TARGET_FILE:halyard_webgpu> -Dpatchelf=${HALYARD_PATCHELF} -Dstrip=${CMAKE_STRIP}
    -DCMAKE_OBJDUMP=${CMAKE_OBJDUMP} -P ${CMAKE_CURRENT_SOURCE_DIR}/carry_binaries.cmake
  DEPENDS halyard_node_addon halyard_webgpu halyard halyard_compiler halyard_profile
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lib/*.js)
foreach(source IN LISTS sources ITEMS index.js types.d.ts ../../LICENSE ../../NOTICE)
  string(REPLACE ../../ "" name ${source})
  add_custom_command(OUTPUT ${package}/${name} DEPENDS ${source}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${package}/${name} VERBATIM)
  list(APPEND outputs ${package}/${name})
endforeach()
add_custom_target(halyard_node DEPENDS ${outputs})
