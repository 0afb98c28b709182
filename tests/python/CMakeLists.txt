find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python CXX=${CMAKE_CXX_COMPILER}
                CMAKE_COMMAND=${CMAKE_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR}
                HALYARD_BUILD_DIR=${PROJECT_BINARY_DIR} NANOBIND_STUBGEN=${nanobind_DIR}/../stubgen.py)
add_test(NAME python.module
  COMMAND Python3::Interpreter -B -m pytest -q -o cache_dir=${CMAKE_CURRENT_BINARY_DIR}/cache
          ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python.module PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
