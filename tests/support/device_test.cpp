#include "support/device_test.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace halyard::test {

struct DeviceTest::Findings {
  std::mutex mutex;
  std::vector<std::string> errors;
};

DeviceTest::DeviceTest() : findings_(std::make_shared<Findings>()) {}

void DeviceTest::TearDown() {
  close();
  // A device holds its callback until it is gone, and leaks are only reported as it goes.
  EXPECT_EQ(findings_.use_count(), 1) << "a device has outlived all of its handles";
  for (const std::string& error : take_validation_errors()) ADD_FAILURE() << error;
}

void DeviceTest::close() {
  advance_ = {};
  combine_ = {};
  device_ = {};
}

DeviceDesc DeviceTest::validated(DeviceDesc desc) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no test sets variables while it has threads
  desc.validate = std::getenv("HALYARD_TEST_UNVALIDATED") == nullptr;
  desc.on_message = [findings = findings_](Severity severity, std::string_view text) {
    const std::scoped_lock lock(findings->mutex);
    if (severity == Severity::error) findings->errors.emplace_back(text);
  };
  return desc;
}

std::vector<std::string> DeviceTest::take_validation_errors() {
  const std::scoped_lock lock(findings_->mutex);
  return std::exchange(findings_->errors, {});
}

std::uint32_t DeviceTest::alignment() const {
  return std::max({limits().storage_alignment, limits().uniform_alignment, 16U});
}

Buffer DeviceTest::zeroed(std::string_view label, std::uint64_t size, Intent intent) const {
  return must(device_.create_buffer({.label = label, .size = size, .intent = intent}));
}

Kernel DeviceTest::kernel(std::string_view name, std::vector<Constant> constants) const {
  return must(
      device_.create_kernel({.bundle = bundle_named(name), .constants = std::move(constants)}));
}

Words DeviceTest::words_in(const Range& range) const {
  Words words(range.size() / 4, 0xEEEEEEEE);
  must(device_.read(range, writable_bytes_of(words)));
  return words;
}

Octets DeviceTest::octets_in(const Range& range) const {
  Octets octets(range.size(), 0xEE);
  must(device_.read(range, writable_bytes_of(octets)));
  return octets;
}

void DeviceTest::run(const Graph& graph, const List<SlotBinding>& slots) const {
  must(must(device_.submit(graph, slots)).wait());
}

void DeviceTest::run(const Program& program, const List<SlotBinding>& slots) const {
  must(must(device_.submit(program, slots)).wait());
}

void DeviceTest::advance(Graph& graph, const Range& state, std::uint32_t salt) {
  if (!advance_) advance_ = kernel("advance");
  graph.dispatch(advance_, {.groups = groups_over(state), .bind = {state}, .push = bytes_of(salt)});
}

void DeviceTest::combine(Graph& graph, const Range& left, const Range& right, const Range& result,
                         std::uint32_t salt) {
  if (!combine_) combine_ = kernel("combine");
  graph.dispatch(
      combine_,
      {.groups = groups_over(result), .bind = {left, right, result}, .push = bytes_of(salt)});
}

}  // namespace halyard::test
