halyard_add_test(bundle_tests
  SOURCES damage_test.cpp limits_test.cpp round_trip_test.cpp
  LIBRARIES halyard::halyard halyard_bundle halyard_xxhash)
# For the schema.
target_include_directories(bundle_tests SYSTEM PRIVATE
  $<TARGET_PROPERTY:halyard_bundle,INCLUDE_DIRECTORIES>)
