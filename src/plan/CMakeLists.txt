add_library(halyard_plan STATIC
  bindings.cpp
  cells.cpp
  columns.cpp
  costs.cpp
  dependencies.cpp
  draw_changes.cpp
  fitted_layout.cpp
  footprint.cpp
  instrumentation.cpp
  layout.cpp
  layout_choice.cpp
  levels.cpp
  normal_state.cpp
  ordering.cpp
  planner.cpp
  precedence.cpp
  reasons.cpp
  rebinding.cpp
  schedule.cpp
  signatures.cpp
  sites.cpp
  state_sharing.cpp
  stretches.cpp
  timetable.cpp
  transients.cpp
  transitions.cpp)
target_link_libraries(halyard_plan PRIVATE halyard_internal)
