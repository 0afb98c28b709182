# The C++ blocks of the manual's page, one after another.
set(page ${PROJECT_SOURCE_DIR}/docs/guides/interop.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REPLACE ";" "<semicolon>" text "${text}")
string(REGEX MATCHALL "```cpp\n[^`]*```" blocks "${text}")
list(JOIN blocks "" text)
string(REGEX REPLACE "```(cpp)?" "" text "${text}")
string(REPLACE "<semicolon>" ";" text "${text}")
file(CONFIGURE OUTPUT manual/interop_example.inc CONTENT "@text@" @ONLY)

find_library(HALYARD_VULKAN_LOADER NAMES vulkan libvulkan.so.1 REQUIRED)
halyard_add_test(halyard_interop_tests
  SOURCES application.cpp device_test.cpp other_driver_test.cpp sharing_test.cpp
  LIBRARIES halyard_test_support halyard::compiler Vulkan::Headers ${HALYARD_VULKAN_LOADER})
target_compile_definitions(halyard_interop_tests PRIVATE VK_ENABLE_BETA_EXTENSIONS)
target_include_directories(halyard_interop_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual)
