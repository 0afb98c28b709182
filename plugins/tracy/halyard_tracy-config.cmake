# halyard::tracy    TracySink. Link a Tracy client as well.
include(CMakeFindDependencyMacro)
find_dependency(halyard 0.1)
include("${CMAKE_CURRENT_LIST_DIR}/halyard_tracy-targets.cmake")
