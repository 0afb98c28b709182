# A backend as a vendor would build it: a project of its own, against an installed Halyard.
cmake_minimum_required(VERSION 3.25)
project(halyard_backend_serial LANGUAGES C)

find_package(halyard 0.1 REQUIRED)

add_library(halyard_backend_serial MODULE serial.c)
set_target_properties(halyard_backend_serial PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_compile_definitions(halyard_backend_serial PRIVATE _GNU_SOURCE)
target_link_libraries(halyard_backend_serial PRIVATE halyard::backend ${CMAKE_DL_LIBS})
install(TARGETS halyard_backend_serial DESTINATION ${halyard_PLUGIN_DIR})

if(TARGET halyard::conformance)
  enable_testing()
  add_test(NAME conformance
    COMMAND halyard::conformance --plugin $<TARGET_FILE:halyard_backend_serial> --device serial)
endif()
