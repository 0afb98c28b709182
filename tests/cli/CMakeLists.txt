find_package(Python3 REQUIRED COMPONENTS Interpreter)

# One ctest test for each file, so that they run side by side.
foreach(topic commands devices documents examples npy options outputs refusals)
  add_test(NAME cli.${topic}
    COMMAND Python3::Interpreter -B -m pytest -q -o cache_dir=${CMAKE_CURRENT_BINARY_DIR}/${topic}
            ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(cli.${topic} PROPERTIES
    ENVIRONMENT HALYARD_BINARY=$<TARGET_FILE:halyard_cli> TIMEOUT 600)
endforeach()
