#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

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

  static Program leave_running(const Device& device) {
    const Buffer state = must(device.create_buffer({.size = 1 << 20}));
    Graph graph;
    graph.dispatch(must(device.create_kernel(step_kernel(device))),
                   {.groups = groups_over(state), .bind = {state}, .push = bytes_of(1U)});
    Program program = must(device.compile(graph));
    must(must(device.submit(program)).wait());
    must(device.submit(program));  // This one is left running.
    return program;
  }

  static void use_a_device(decltype(halyard_keep)* keep, bool validate = false) {
    const Device device = must(open_device({.name = GetParam(), .validate = validate}));
    keep(device, leave_running(device));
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

TEST_P(ExitDeathTest, IsCleanWithAValidatedDeviceInAStaticThatIsOlderThanIt) {
  const auto process = [] {
    static Program survivor;
    use_a_device([](const Device&, const Program& program) { survivor = program; }, true);
    end();
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(0), "");
}

TEST_P(ExitDeathTest, IsCleanWithAValidatedDeviceThatInitialisesAStatic) {
  const auto process = [] {
    static const Device kDevice = must(open_device({.name = GetParam(), .validate = true}));
    static const Program kProgram = leave_running(kDevice);
    end();
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(0), "");
}

TEST_P(ExitDeathTest, IsCleanInAForkedChildWhichCannotUseTheDevice) {
  const auto process = [] {
    static const Device kDevice = must(open_device({.name = GetParam()}));
    static const Program kProgram = leave_running(kDevice);
    static const Kernel kKernel = must(kDevice.create_kernel(step_kernel(kDevice)));
    static const Buffer kBuffer =
        must(kDevice.create_buffer({.size = 4, .intent = Intent::upload}));
    static const Mapping kMapping = must(kBuffer.map());
    const auto names_fork = [](const auto& result) {
      return !result && result.error().message.contains("fork");
    };
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      if (!names_fork(kDevice.submit(kProgram)) || !names_fork(kKernel.wait()) ||
          !names_fork(kBuffer.map()) || !kMapping.bytes().empty()) {
        std::abort();
      }
      end();
    }
    int status = -1;
    if (waitpid(child, &status, 0) != child || status != 0) std::abort();
    must(must(kDevice.submit(kProgram)).wait());
    end();
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(0), "");
}

TEST(ForkDeathTest, AChildEndsBeforeTheExitHandlersThatAreAsOldAsItsDriver) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto process = [] {
    static const pid_t kParent = getpid();
    const auto hang_in_child = [] {
      while (getpid() != kParent) pause();
    };
    if (std::atexit(hang_in_child) != 0) std::abort();
    const Device device = must(open_device({.name = "vulkan"}));
    int status = 0;
    const pid_t child = fork();
    if (child != 0 && waitpid(child, &status, 0) != child) std::abort();
    std::exit(child == 0 ? 7 : WEXITSTATUS(status));  // NOLINT(concurrency-mt-unsafe): the subject
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(7), "");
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
