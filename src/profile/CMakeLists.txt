# It uses the runtime's public API alone.
add_library(halyard_profile ${halyard_library_type}
  agreement.cpp
  lanes.cpp
  merge.cpp
  names.cpp
  palette.cpp
  snapshot.cpp
  summary.cpp
  table.cpp
  text.cpp
  time_order.cpp
  timeline.cpp
  trace.cpp
  tuning.cpp
  zones.cpp)
add_library(halyard::profile ALIAS halyard_profile)
target_link_libraries(halyard_profile PUBLIC halyard::halyard PRIVATE $<BUILD_INTERFACE:halyard_internal>)
halyard_export_only_the_api(halyard_profile)
