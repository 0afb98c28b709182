add_library(halyard_cpu_test_payload MODULE payload.cpp)
target_link_libraries(halyard_cpu_test_payload PRIVATE halyard_options)
# Like much C++, it stays loaded after it is closed.
target_link_options(halyard_cpu_test_payload PRIVATE LINKER:-z,nodelete)

halyard_add_test(halyard_cpu_tests SOURCES device_test.cpp matvec_test.cpp
  LIBRARIES halyard_test_support halyard_cpu halyard_internal halyard_matvec_int8)
target_compile_definitions(halyard_cpu_tests PRIVATE
  PAYLOAD="$<TARGET_FILE:halyard_cpu_test_payload>")
add_dependencies(halyard_cpu_tests halyard_cpu_test_payload)

# The pool's tests have a copy of the backend, so that it can be built with ThreadSanitizer.
get_target_property(pool_sources halyard_cpu SOURCES)
get_target_property(cold_sources halyard_cpu_cold SOURCES)
list(FILTER pool_sources INCLUDE REGEX "\\.cpp$")
list(APPEND pool_sources ${cold_sources})
list(TRANSFORM pool_sources PREPEND ${PROJECT_SOURCE_DIR}/src/backends/cpu/)
add_library(halyard_cpu_test_pool OBJECT ${pool_sources})
target_link_libraries(halyard_cpu_test_pool PUBLIC halyard_internal Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(halyard_cpu_test_pool PRIVATE HALYARD_VERSION="${PROJECT_VERSION}")
set_target_properties(halyard_cpu_test_pool PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

include(CheckLinkerFlag)
check_linker_flag(CXX -fsanitize=thread HALYARD_HAS_THREAD_SANITIZER)
if(HALYARD_HAS_THREAD_SANITIZER AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*address")
  target_compile_options(halyard_cpu_test_pool PUBLIC -fsanitize=thread PRIVATE -O1 -g1)
  target_link_options(halyard_cpu_test_pool PUBLIC -fsanitize=thread)
  # Older versions of it cannot start where the kernel scatters mappings widely.
  execute_process(COMMAND setarch -R true RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
  if(refused EQUAL 0)
    set(CMAKE_TEST_LAUNCHER setarch -R)
  endif()
else()
  message(WARNING "The CPU pool's tests run without ThreadSanitizer, which this build cannot use")
endif()
halyard_add_test(halyard_cpu_pool_tests SOURCES pool_test.cpp
  LIBRARIES halyard_cpu_test_pool halyard_test_support)
