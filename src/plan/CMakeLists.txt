add_library(halyard_plan STATIC
  bindings.cpp
  budget.cpp
  cells.cpp
  changes.cpp
  dependencies.cpp
  footprint.cpp
  levels.cpp
  ordering.cpp
  planner.cpp
  precedence.cpp
  schedule.cpp
  state_sharing.cpp
  transients.cpp
  transitions.cpp
  zeroing.cpp)
target_link_libraries(halyard_plan PRIVATE halyard_compact)

halyard_cold_sources(halyard_plan
  columns.cpp
  costs.cpp
  fitted_layout.cpp
  instrumentation.cpp
  layout.cpp
  layout_choice.cpp
  normal_state.cpp
  reasons.cpp
  rebinding.cpp
  signatures.cpp
  sites.cpp
  stretches.cpp
  timetable.cpp)
