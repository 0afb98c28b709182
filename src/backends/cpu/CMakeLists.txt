add_library(halyard_cpu STATIC
  adapter.cpp
  backend.cpp
  buffer.cpp
  host.cpp
  kernel.cpp
  library.cpp
  pool.cpp
  queue.cpp
  recording.cpp
  spans.cpp
  worker.cpp)
target_compile_definitions(halyard_cpu PRIVATE HALYARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(halyard_cpu PRIVATE halyard_internal Threads::Threads ${CMAKE_DL_LIBS})
