add_library(halyard_cpu STATIC
  pool.cpp
  queue.cpp
  recording.cpp
  spans.cpp
  worker.cpp)
target_compile_definitions(halyard_cpu PRIVATE HALYARD_VERSION="${PROJECT_VERSION}")
target_link_libraries(halyard_cpu PRIVATE halyard_compact Threads::Threads ${CMAKE_DL_LIBS})

halyard_cold_sources(halyard_cpu
  adapter.cpp
  backend.cpp
  buffer.cpp
  host.cpp
  kernel.cpp
  library.cpp)
