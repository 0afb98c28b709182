add_library(halyard INTERFACE)
add_library(halyard::halyard ALIAS halyard)
