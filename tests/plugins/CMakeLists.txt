enable_language(C)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(halyard_stub_plugin name)
  add_library(halyard_${name} MODULE stub.c)
  set_target_properties(halyard_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
  target_compile_definitions(halyard_${name} PRIVATE _GNU_SOURCE ${ARGN})
  target_compile_options(halyard_${name} PRIVATE -pedantic)
  target_link_libraries(halyard_${name} PRIVATE halyard_options ${CMAKE_DL_LIBS})
endfunction()
halyard_stub_plugin(stub)
halyard_stub_plugin(no_entry_point halyard_backend=something_else)
halyard_stub_plugin(unresolved STUB_UNRESOLVED)

set(topics loading)
if(HALYARD_INSTALL)
  list(APPEND topics install)
endif()
foreach(topic IN LISTS topics)
  add_test(NAME plugins.${topic}
    COMMAND Python3::Interpreter -B -m pytest -q -rs -o cache_dir=${CMAKE_CURRENT_BINARY_DIR}/${topic}
            ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(plugins.${topic} PROPERTIES TIMEOUT 600)
  set_property(TEST plugins.${topic} PROPERTY ENVIRONMENT
    HALYARD_BINARY=$<TARGET_FILE:halyard_cli> HALYARD_BUILD=${PROJECT_BINARY_DIR}
    HALYARD_STUBS=${CMAKE_CURRENT_BINARY_DIR} CMAKE_COMMAND=${CMAKE_COMMAND}
    CMAKE_GENERATOR=${CMAKE_GENERATOR} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
endforeach()
