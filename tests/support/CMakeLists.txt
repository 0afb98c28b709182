add_library(halyard_test_support STATIC
  catalogue.cpp device_test.cpp expect.cpp interpret.cpp random_script.cpp reference.cpp trial.cpp
  ../conformance/conformance.cpp ../conformance/expected_failures.cpp)
target_include_directories(halyard_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(halyard_test_support
  PUBLIC halyard::halyard GTest::gtest PRIVATE halyard_bundle)
if(HALYARD_BUILD_TOOLS)
  target_link_libraries(halyard_test_support PRIVATE halyard::compiler)
  target_compile_definitions(halyard_test_support PRIVATE HALYARD_HAS_COMPILER)
endif()
target_compile_options(halyard_test_support PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

# The shaders become string literals, so that a test program runs wherever it is copied.
file(GLOB shaders CONFIGURE_DEPENDS kernels/* ../conformance/kernels/*.comp)
halyard_embed_text(halyard_test_support kernel_files ${shaders})
