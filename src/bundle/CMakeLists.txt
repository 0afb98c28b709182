# An installed FlatBuffers has namespaced targets, and a fetched one has not.
if(TARGET flatbuffers::flatc)
  set(prefix flatbuffers::)
else()
  set(prefix "")
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/bundle_generated.h
  COMMAND ${prefix}flatc --cpp --cpp-std c++17 --scoped-enums -o ${generated}
          ${CMAKE_CURRENT_SOURCE_DIR}/bundle.fbs
  DEPENDS bundle.fbs
  VERBATIM)
add_custom_target(halyard_bundle_schema DEPENDS ${generated}/bundle_generated.h)
add_dependencies(halyard_generated halyard_bundle_schema)

# Static, so that a program that only reads bundles leaves the writer out. Only the headers of
# FlatBuffers are used.
add_library(halyard_bundle STATIC check.cpp extent.cpp limits.cpp read.cpp size.cpp write.cpp)
add_dependencies(halyard_bundle halyard_bundle_schema)
target_include_directories(halyard_bundle SYSTEM PRIVATE
  ${generated} $<TARGET_PROPERTY:${prefix}flatbuffers,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(halyard_bundle PUBLIC halyard_internal PRIVATE halyard_xxhash)
