include(GoogleTest)

# halyard_add_test(NAME SOURCES ... LIBRARIES ...): a GoogleTest program, each case a ctest test.
function(halyard_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE halyard_options ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising tests costs more time than it saves.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(support)
add_subdirectory(bundle)
add_subdirectory(cache)
add_subdirectory(compiler)
add_subdirectory(plan)
add_subdirectory(conformance)
add_subdirectory(runtime)
add_subdirectory(profile)
add_subdirectory(cpu)
add_subdirectory(vulkan)
add_subdirectory(cli)
add_subdirectory(plugins)
if(HALYARD_SCENE_PREFIX)
  add_subdirectory(window)
endif()
