find_package(Python3 REQUIRED COMPONENTS Interpreter)

# One ctest test for each file, so that they run side by side.
foreach(topic bounds
              cache commands demo devices documents embedding examples fixture interruptions kernels
              limits names npy options outputs pack plan profile refusals render render_refusals
              saved_files slang textures tune types wgsl)
  add_test(NAME cli.${topic}
    COMMAND Python3::Interpreter -B -m pytest -q -rs -o cache_dir=${CMAKE_CURRENT_BINARY_DIR}/${topic}
            ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(cli.${topic} PROPERTIES
    ENVIRONMENT HALYARD_BINARY=$<TARGET_FILE:halyard_cli> TIMEOUT 600)
endforeach()
set_property(TEST cli.embedding APPEND PROPERTY ENVIRONMENT
  CMAKE_COMMAND=${CMAKE_COMMAND} CXX=${CMAKE_CXX_COMPILER})
get_target_property(highway halyard_highway INTERFACE_INCLUDE_DIRECTORIES)
list(GET highway 0 highway)
set_property(TEST cli.demo APPEND PROPERTY ENVIRONMENT HIGHWAY_INCLUDE=${highway})
# Shows as skipped, rather than passed, where there is no naga or no slangc.
set_tests_properties(cli.slang cli.wgsl PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
