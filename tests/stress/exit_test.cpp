#include <dlfcn.h>

#include <cstdlib>

#include "stress/step_kernel.hpp"
#include "stress/survivor.hpp"
#include "support/catalogue.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

/// Each leaves a device open in statics that are made before its driver is loaded, and so destroyed
/// after the driver's own.
class ExitDeathTest : public testing::TestWithParam<std::string> {
 protected:
  /// A new process, in which no driver has been loaded yet.
  ExitDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  static void use_a_device(decltype(halyard_keep)* keep) {
    const Device device = must(open_device({.name = GetParam()}));
    const Buffer state = must(device.create_buffer({.size = 1 << 20}));
    Graph graph;
    graph.dispatch(must(device.create_kernel(step_kernel(device))),
                   {.groups = groups_over(state), .bind = {state}, .push = bytes_of(1U)});
    const Program program = must(device.compile(graph));
    must(must(device.submit(program)).wait());
    must(device.submit(program));  // This one is left running.
    keep(device, program);
  }

  static void* use_a_device_in_a_library() {
    void* library = dlopen(HALYARD_SURVIVOR, RTLD_NOW);
    if (library == nullptr) std::abort();
    use_a_device(reinterpret_cast<decltype(halyard_keep)*>(dlsym(library, "halyard_keep")));
    return library;
  }

  [[noreturn]] static void end() {
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): that is the subject
  }
};

INSTANTIATE_TEST_SUITE_P(, ExitDeathTest, testing::Values("vulkan", "cpu"),
                         [](const auto& device) { return device.param; });

TEST_P(ExitDeathTest, IsCleanWithADeviceAliveInTheProgram) {
  const auto process = [] {
    static Program survivor;
    use_a_device([](const Device&, const Program& program) { survivor = program; });
    end();
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(0), "");
}

TEST_P(ExitDeathTest, IsCleanWithADeviceAliveInASharedLibrary) {
  const auto process = [] {
    use_a_device_in_a_library();
    end();
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(0), "");
}

TEST_P(ExitDeathTest, IsCleanAfterUnloadingALibraryThatHasADevice) {
  const auto process = [] {
    dlclose(use_a_device_in_a_library());
    end();
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace halyard::test
