#pragma once

#include <utility>

#include "support/device_test.hpp"
#include "vulkan/shim.hpp"

namespace halyard::test {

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
    desc.backends = backends();
    return open_device(validated(std::move(desc)));
  }
};

}  // namespace halyard::test
