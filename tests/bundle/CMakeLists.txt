halyard_add_test(bundle_tests
  SOURCES damage_test.cpp round_trip_test.cpp
  LIBRARIES halyard_bundle halyard_xxhash)
