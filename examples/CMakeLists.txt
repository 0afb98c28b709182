add_executable(first_program first_program.cpp)
target_link_libraries(first_program PRIVATE halyard_options halyard::halyard)
halyard_add_shaders(first_program NAME example::shaders SOURCES shaders/square.comp)

add_test(NAME examples.first_program COMMAND first_program)
set_tests_properties(examples.first_program PROPERTIES PASS_REGULAR_EXPRESSION "^1 16 81 256\n$")

add_executable(first_triangle first_triangle.cpp)
target_link_libraries(first_triangle PRIVATE halyard_options halyard::halyard)
halyard_add_shaders(first_triangle NAME example::shaders
                    SOURCES shaders/triangle.vert shaders/triangle.frag)

add_test(NAME examples.first_triangle COMMAND first_triangle)
set_tests_properties(examples.first_triangle PROPERTIES
  PASS_REGULAR_EXPRESSION "^---#---\n--###--\n-#####-\n#######\n$")

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME examples.first_program_links_no_compiler COMMAND ldd $<TARGET_FILE:first_program>)
  set_tests_properties(examples.first_program_links_no_compiler PROPERTIES
    PASS_REGULAR_EXPRESSION "libhalyard\\.so"
    FAIL_REGULAR_EXPRESSION "libhalyard_compiler|libglslang|libSPIRV")
endif()

if(HALYARD_SCENE_PREFIX)
  add_subdirectory(scene)
endif()
