halyard_add_test(halyard_plan_tests
  SOURCES binding_work.cpp bindings_test.cpp budget_test.cpp dependencies_test.cpp footprint_test.cpp
          parts_test.cpp random_work.cpp reasons_test.cpp schedule_test.cpp
          state_sharing_test.cpp transients_test.cpp transitions_test.cpp zeroing_test.cpp
  LIBRARIES halyard_plan halyard_internal)
