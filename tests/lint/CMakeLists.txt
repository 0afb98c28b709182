find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME lint.includes
  COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
