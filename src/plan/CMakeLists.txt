add_library(halyard_plan STATIC
  bindings.cpp
  cells.cpp
  dependencies.cpp
  footprint.cpp
  layout.cpp
  levels.cpp
  planner.cpp
  precedence.cpp
  rebinding.cpp
  schedule.cpp
  transients.cpp)
target_link_libraries(halyard_plan PRIVATE halyard_internal)
