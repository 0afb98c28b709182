#pragma once

#include <cstdlib>
#include <functional>
#include <map>
#include <utility>

#include "support/device_test.hpp"
#include "vulkan/shim.hpp"

namespace halyard::test {

using Tally = std::map<std::string_view, std::uint64_t>;

/// The calls that the shim watches, made while `work` runs. Waits and polls are left out, as their
/// number depends on how fast the device is.
inline Tally tally(const std::function<void()>& work) {
  Tally calls;
  shim().intercept = [&](std::string_view call) {
    if (call != "vkWaitSemaphores" && call != "vkGetSemaphoreCounterValue") ++calls[call];
    return std::nullopt;
  };
  work();
  shim().intercept = {};
  return calls;
}

/// How many handles are alive, by the call that made them.
inline Tally live_handles() {
  Tally handles;
  for (const auto& [handle, call] : shim().live) ++handles[call];
  return handles;
}

// NOLINTBEGIN(concurrency-mt-unsafe): no device is open, so there is no other thread
/// Vulkan devices present only where a display is named. No display can have this name.
class NamedDisplay {
 public:
  NamedDisplay() { setenv("DISPLAY", "none", /*replace=*/0); }
  NamedDisplay(const NamedDisplay&) = delete;
  NamedDisplay& operator=(const NamedDisplay&) = delete;
  ~NamedDisplay() {
    if (!was_named_) unsetenv("DISPLAY");
  }

 private:
  bool was_named_ = std::getenv("DISPLAY") != nullptr;
};
// NOLINTEND(concurrency-mt-unsafe)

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
};

}  // namespace halyard::test
