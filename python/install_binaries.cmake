# Puts `module`, `command` and `webgpu` into the wheel.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/carry.cmake)
set(package ${CMAKE_INSTALL_PREFIX}/halyard)

carry_libraries(${package}/lib MODULES ${module} ${webgpu} EXECUTABLES ${command})
cmake_path(GET module FILENAME name)
carry(${module} ${package}/${name} "$ORIGIN/lib")
carry(${webgpu} ${package}/lib/libhalyard_webgpu.so "$ORIGIN")
carry(${command} ${package}/bin/halyard "$ORIGIN/../lib")
