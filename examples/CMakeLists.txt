add_executable(first_program first_program.cpp)
target_link_libraries(first_program PRIVATE halyard_options halyard::halyard)
halyard_add_shaders(first_program NAME example::shaders SOURCES shaders/square.comp)

add_test(NAME examples.first_program COMMAND first_program)
set_tests_properties(examples.first_program PROPERTIES PASS_REGULAR_EXPRESSION "^1 16 81 256\n$")

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME examples.first_program_links_no_compiler COMMAND ldd $<TARGET_FILE:first_program>)
  set_tests_properties(examples.first_program_links_no_compiler PROPERTIES
    PASS_REGULAR_EXPRESSION "libhalyard\\.so"
    FAIL_REGULAR_EXPRESSION "libhalyard_compiler|libglslang|libSPIRV")
endif()
