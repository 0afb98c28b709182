#pragma once

#include <functional>
#include <map>
#include <utility>

#include "support/device_test.hpp"
#include "vulkan/shim.hpp"

namespace halyard::test {

using Tally = std::map<std::string_view, std::uint64_t>;

/// The calls that the shim watches, made while `work` runs.
inline Tally tally(const std::function<void()>& work) {
  Tally calls;
  shim().intercept = [&](std::string_view call) {
    ++calls[call];
    return std::nullopt;
  };
  work();
  shim().intercept = {};
  return calls;
}

/// A fixture that reaches Vulkan through the shim, which starts out changing nothing.
class ThroughShim : public DeviceTest {
 protected:
  ThroughShim() { shim() = {}; }
  void TearDown() override {
    shim().intercept = {};
    DeviceTest::TearDown();
  }

  static BackendsDesc backends() { return {.options = {{"vulkan.loader", HALYARD_SHIM_PATH}}}; }

  Result<Device> open(DeviceDesc desc = {.name = "vulkan"}) {
    desc.backends.options.push_back(backends().options[0]);
    return open_device(validated(std::move(desc)));
  }

  /// Runs `work` once for each call that can fail, which then runs out of memory. `work` is given
  /// an `attempt` as use_everything is, and a function that starts the count of calls.
  template <class Work>
  void fail_each_call(const Work& work) {
    const auto attempt = [&](const auto& call) {
      auto result = call();
      if (result) return must(std::move(result));
      EXPECT_ERROR(result, out_of_memory);
      return must(call());
    };
    int calls = 0;
    for (int failing = 0; failing <= calls && !HasFailure(); ++failing) {
      SCOPED_TRACE("call " + std::to_string(failing));
      calls = 0;
      work(attempt, [&] {
        shim().intercept = [&](std::string_view call) {
          const bool can_fail = !call.starts_with("vkCmd") && !call.starts_with("vkDestroy") &&
                                call != "vkUpdateDescriptorSets" && call != "vkResetQueryPool";
          return can_fail && calls++ == failing ? std::optional(VK_ERROR_OUT_OF_DEVICE_MEMORY)
                                                : std::nullopt;
        };
      });
      shim().intercept = {};
      EXPECT_EQ(take_validation_errors(), std::vector<std::string>());
    }
    EXPECT_GT(calls, 20);
  }
};

}  // namespace halyard::test
