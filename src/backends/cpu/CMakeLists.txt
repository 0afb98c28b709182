add_library(halyard_cpu STATIC
  adapter.cpp
  backend.cpp
  buffer.cpp
  kernel.cpp
  library.cpp
  pool.cpp
  queue.cpp
  recording.cpp
  spans.cpp
  worker.cpp)
target_link_libraries(halyard_cpu PRIVATE halyard_os)
