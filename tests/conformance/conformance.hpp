#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conformance/expected_failures.hpp"
#include "support/device_test.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type
/// Declares a suite whose tests run once for each device under test.
#define HALYARD_CONFORMANCE_SUITE(Name) \
  using Name = Conformance;             \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::ValuesIn(devices_under_test()), device_suffix)
// NOLINTEND(bugprone-macro-parentheses)

#define SKIP_WITHOUT(name) \
  if (!device_.info().has(name)) GTEST_SKIP() << "the device lacks " << (name)

#define SKIP_WITHOUT_SETS() \
  if (limits().max_sets == 0) GTEST_SKIP() << "the device binds without sets: its max_sets is 0"

namespace halyard::test {

/// What the suite runs on. The command line sets it before GoogleTest starts.
struct Subjects {
  std::vector<std::string> devices;
  BackendsDesc backends;
  std::vector<ExpectedFailure> expected_failures;
  std::vector<Device> kept_open;  ///< This spares each test the loading of a driver.
};
Subjects& subjects();
inline std::vector<std::string> devices_under_test() { return subjects().devices; }

/// Whether an error from open_device says that there is no such device, rather than a broken one.
bool means_absent(const Error& error);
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

  /// The barriers in a plan with that many levels: one between each two on a device that runs
  /// levels, and none on one that follows dependencies or runs commands one by one.
  std::uint64_t barriers_between(std::uint64_t levels) const;

  /// What `compile` says about the graph, having checked that `validate` and `submit` agree.
  Result<> verdict_on(const Graph& graph) const;

 private:
  std::unique_ptr<FailureTrap> trap_;
};

}  // namespace halyard::test
