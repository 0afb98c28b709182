#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/halyard.hpp"
#include "support/catalogue.hpp"
#include "support/expect.hpp"
#include "support/reference.hpp"

namespace halyard::test {

/// A fixture with a device, and short ways to use it that end the test if a call fails.
class DeviceTest : public testing::Test {
 protected:
  DeviceTest();
  /// Drops the device. The test fails if it lives on, or if validation has reported an error that
  /// the test did not take.
  void TearDown() override;

  /// Drops the fixture's hold on the device.
  void close();
  /// `desc` with validation on, reporting to this fixture, unless HALYARD_TEST_UNVALIDATED is set.
  DeviceDesc validated(DeviceDesc desc);
  /// The errors that validation has reported since the last call.
  std::vector<std::string> take_validation_errors();

  const Limits& limits() const { return device_.info().limits; }
  /// The step between offsets that suit any binding.
  std::uint32_t alignment() const;

  Buffer zeroed(std::string_view label, std::uint64_t size, Intent intent = Intent::device) const;
  template <class T>
  Buffer holding(std::string_view label, const std::vector<T>& contents,
                 Intent intent = Intent::device) const {
    return must(
        device_.create_buffer({.label = label, .data = bytes_of(contents), .intent = intent}));
  }
  Kernel kernel(std::string_view name, std::vector<Constant> constants = {}) const;

  Words words_in(const Range& range) const;
  Octets octets_in(const Range& range) const;

  /// Submits and waits.
  void run(const Graph& graph, const List<SlotBinding>& slots = {}) const;
  void run(const Program& program, const List<SlotBinding>& slots = {}) const;

  /// Record one dispatch of the catalogue's kernel of that name, over all of `state` or `result`.
  void advance(Graph& graph, const Range& state, std::uint32_t salt);
  void combine(Graph& graph, const Range& left, const Range& right, const Range& result,
               std::uint32_t salt);

  Device device_;

 private:
  struct Findings;

  std::shared_ptr<Findings> findings_;
  Kernel advance_;
  Kernel combine_;
};

}  // namespace halyard::test
