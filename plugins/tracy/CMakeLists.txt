# Sends profiles to Tracy. It is a project of its own, and needs only an installed Halyard and
# Tracy's headers.
cmake_minimum_required(VERSION 3.25)
project(halyard_tracy VERSION 0.1.0 LANGUAGES CXX)

option(HALYARD_TRACY_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
if(NOT TARGET halyard::profile)
  find_package(halyard 0.1 REQUIRED)
endif()
find_path(HALYARD_TRACY_INCLUDE_DIR tracy/TracyC.h PATH_SUFFIXES tracy REQUIRED)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_library(halyard_tracy_options INTERFACE)
target_include_directories(halyard_tracy_options SYSTEM INTERFACE ${HALYARD_TRACY_INCLUDE_DIR})
target_compile_definitions(halyard_tracy_options INTERFACE TRACY_ENABLE)
target_compile_options(halyard_tracy_options INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

# Static, and linked to no client: a process has just one, which the program chooses.
add_library(halyard_tracy STATIC src/sink.cpp)
add_library(halyard::tracy ALIAS halyard_tracy)
set_target_properties(halyard_tracy PROPERTIES EXPORT_NAME tracy POSITION_INDEPENDENT_CODE ON)
target_include_directories(halyard_tracy PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(halyard_tracy
  PUBLIC halyard::profile PRIVATE $<BUILD_INTERFACE:halyard_tracy_options>)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halyard_tracy)
install(TARGETS halyard_tracy EXPORT halyard_tracy-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/halyard TYPE INCLUDE)
install(EXPORT halyard_tracy-targets NAMESPACE halyard:: DESTINATION ${package_folder})
install(FILES halyard_tracy-config.cmake DESTINATION ${package_folder})

if(HALYARD_TRACY_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  add_executable(halyard_tracy_test tests/fake_client.cpp tests/sink_test.cpp)
  target_link_libraries(halyard_tracy_test PRIVATE
    halyard_tracy halyard_tracy_options GTest::gtest_main)
  target_compile_options(halyard_tracy_test PRIVATE -O0)
  add_test(NAME tracy.sink COMMAND halyard_tracy_test)
endif()
