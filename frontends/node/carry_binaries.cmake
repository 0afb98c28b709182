# Puts `addon` and `webgpu` into the folder `bin` of the package.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/carry.cmake)

file(REMOVE_RECURSE ${bin})
carry_libraries(${bin} MODULES ${webgpu})
carry(${webgpu} ${bin}/libhalyard_webgpu.so "$ORIGIN")
carry(${addon} ${bin}/halyard.node "$ORIGIN")
