#pragma once

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace halyard::test {

/// A test that a fault of some driver fails.
struct ExpectedFailure {
  std::string driver;  ///< What DeviceInfo::driver starts with.
  std::string test;    ///< As Suite.Name, without the device.
  std::string reason;
};

/// Reads a table in the form of expected_failures.txt, once GoogleTest knows its tests. Throws
/// std::invalid_argument for an entry that is incomplete or names no test.
std::vector<ExpectedFailure> parse_expected_failures(const std::string& table);

/// Keeps the running test's failures from GoogleTest. As it goes, it skips the test with the reason
/// if there were any, and fails it if there were none.
class FailureTrap {
 public:
  /// Null unless the running test is expected to fail on that driver.
  static std::unique_ptr<FailureTrap> set_if_expected(std::span<const ExpectedFailure> table,
                                                      const std::string& driver);

  explicit FailureTrap(ExpectedFailure expected);
  FailureTrap(const FailureTrap&) = delete;
  FailureTrap& operator=(const FailureTrap&) = delete;
  ~FailureTrap();

 private:
  void give_verdict() const;

  ExpectedFailure expected_;
  testing::TestPartResultArray caught_;
  std::unique_ptr<testing::ScopedFakeTestPartResultReporter> reporter_;
};

}  // namespace halyard::test
