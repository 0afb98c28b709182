halyard_add_test(halyard_profile_tests
  SOURCES lanes_test.cpp summary_test.cpp tuning_test.cpp writers_test.cpp
  LIBRARIES halyard::profile halyard_test_support nlohmann_json::nlohmann_json)
