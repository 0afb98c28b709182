if(NOT UNIX)
  message(FATAL_ERROR "Halyard does not build for ${CMAKE_SYSTEM_NAME}: src/os has only POSIX sources")
endif()
add_library(halyard_os STATIC
  posix/files.cpp
  posix/folders.cpp
  posix/libraries.cpp
  posix/process.cpp
  posix/signals.cpp)
target_link_libraries(halyard_os PUBLIC halyard_internal Threads::Threads ${CMAKE_DL_LIBS})

if(HALYARD_BACKEND_CPU)
  target_sources(halyard_os PRIVATE linux/machine.cpp linux/memory_library.cpp linux/pages.cpp)
endif()
if(HALYARD_BUILD_TOOLS)
  target_sources(halyard_os PRIVATE posix/child_process.cpp posix/temporary_file.cpp)
endif()
