add_executable(halyard_deliberate_fault deliberate_fault.cpp)
target_link_libraries(halyard_deliberate_fault PRIVATE halyard_options halyard::halyard Threads::Threads)
target_compile_options(halyard_deliberate_fault PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
if(NOT HALYARD_SANITIZE)
  return()
endif()

add_custom_target(halyard_sanitized_tests)
halyard_sanitize_folders(src/backends/cpu src/backends/vulkan src/bundle src/cache src/os src/plan
  src/runtime)

# GCC 12's sanitizers cannot start where the kernel scatters mappings widely.
execute_process(COMMAND setarch -R true RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
if(refused EQUAL 0)
  set(launcher setarch -R)
endif()

set(environment
  ASAN_OPTIONS=allocator_may_return_null=1:detect_stack_use_after_return=1
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0
  TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/races.supp
  UBSAN_OPTIONS=print_stacktrace=1
  # A sanitizer's dlopen does not search its caller's run path.
  LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/lib
  # A suppression cannot name a function of a driver that is no longer loaded.
  VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
  # The layer has its turn in the ordinary build.
  HALYARD_TEST_UNVALIDATED=1)

function(halyard_add_sanitized_test name target)
  add_dependencies(halyard_sanitized_tests ${target})
  add_test(NAME ${HALYARD_SANITIZE}.${name} COMMAND ${launcher} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${HALYARD_SANITIZE}.${name} PROPERTIES
    ENVIRONMENT "${environment}" LABELS sanitized TIMEOUT 900)
endfunction()

function(halyard_expect_report fault report)
  halyard_add_sanitized_test(reports_${fault} halyard_deliberate_fault ${fault})
  set_tests_properties(${HALYARD_SANITIZE}.reports_${fault} PROPERTIES PASS_REGULAR_EXPRESSION "${report}")
endfunction()

if(HALYARD_SANITIZE STREQUAL address)
  halyard_sanitize_folders(src/compiler src/io src/profile)
  halyard_expect_report(use_after_free "heap-use-after-free.*#0 [^\n]*(halyard::detail::|src/runtime/)")
  halyard_expect_report(invalid_value "src/runtime/[^\n]*load of value 7")
  halyard_expect_report(leak "detected memory leaks.*GraphState")
  set(left_out Validation.* *ReportedByValidation *TheLayerSees*)  # They need the layer.
  get_property(programs GLOBAL PROPERTY HALYARD_TEST_PROGRAMS)
else()
  # It must see all the code that synchronises, or it takes that for a race.
  set(programs halyard_cpu_pool_tests halyard_runtime_tests halyard_stress_tests)
  halyard_sanitize(${programs} halyard_fake_backend halyard_survivor halyard_test_support)
  set(left_out AnyOrder.*)  # They are long, and tests/stress does the same on more threads.
  halyard_expect_report(race "data race.*halyard::Graph")
endif()

list(APPEND left_out Soak*)  # They read the figures of the malloc that a sanitizer replaces.
# In these the process ends without destroying the device's objects, on purpose.
list(APPEND left_out *WithAValidatedDevice* *InAForkedChild*)
list(JOIN left_out : left_out)

# Starting a sanitizer takes longer than most tests, so a program is one process, or a few if it is long.
foreach(program IN LISTS programs)
  set(shards 1)
  if(program STREQUAL halyard_vulkan_tests)
    set(shards 5)
  endif()
  math(EXPR last "${shards} - 1")
  foreach(shard RANGE ${last})
    halyard_add_sanitized_test(${program}.${shard} ${program} --gtest_brief=1 --gtest_filter=-${left_out})
    set_property(TEST ${HALYARD_SANITIZE}.${program}.${shard} APPEND PROPERTY ENVIRONMENT
      GTEST_TOTAL_SHARDS=${shards} GTEST_SHARD_INDEX=${shard})
  endforeach()
endforeach()
