#pragma once

#include <string>
#include <vector>

#include "support/device_test.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type
/// Declares a suite whose tests run once for each device under test.
#define HALYARD_CONFORMANCE_SUITE(Name) \
  using Name = Conformance;             \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::ValuesIn(devices_under_test()), device_suffix)
// NOLINTEND(bugprone-macro-parentheses)

#define SKIP_WITHOUT(name) \
  if (!device_.info().has(name)) GTEST_SKIP() << "the device lacks " << (name)

namespace halyard::test {

/// The names in HALYARD_TEST_DEVICES, which are separated by commas, or else "vulkan".
std::vector<std::string> devices_under_test();
std::string device_suffix(const testing::TestParamInfo<std::string>& info);

/// Opens the device with validation on. One that is absent skips the test, unless CI is set.
class Conformance : public DeviceTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override;
  /// Also checks that the device still works, whatever errors the test has provoked.
  void TearDown() override;

  /// Opens the device under test once more, with other settings.
  Result<Device> open(DeviceDesc desc = {});
  /// The same, in place of the fixture's device.
  void reopen(DeviceDesc desc);

  /// What `compile` says about the graph, having checked that `validate` and `submit` agree.
  Result<> verdict_on(const Graph& graph) const;
};

}  // namespace halyard::test
