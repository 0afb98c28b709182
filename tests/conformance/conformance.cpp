#include "conformance/conformance.hpp"

#include <algorithm>
#include <cstdlib>

namespace halyard::test {
namespace {

bool in_ci() {
  const char* value = std::getenv("CI");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  return value != nullptr && *value != '\0';
}

bool is_absent(const std::string& name) {
  // Without validation, so that a missing layer counts as a broken device.
  const auto device = open_device({.name = name, .backends = subjects().backends});
  return !device && means_absent(device.error());
}

}  // namespace

Subjects& subjects() {
  static Subjects all;
  return all;
}

bool means_absent(const Error& error) {
  return error.code == ErrorCode::not_found || error.code == ErrorCode::unavailable;
}

std::string device_suffix(const testing::TestParamInfo<std::string>& info) {
  std::string suffix = info.param;
  std::ranges::replace_if(suffix, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return suffix;
}

void Conformance::SetUp() {
  auto device = open();
  if (!device && !in_ci() && is_absent(GetParam())) {
    GTEST_SKIP() << device.error().message;
  }
  device_ = must(std::move(device));
  trap_ = FailureTrap::set_if_expected(subjects().expected_failures, device_.info().driver);
}

void Conformance::TearDown() {
  trap_.reset();  // What validation has found is never expected.
  if (device_ && !HasFailure()) {
    const Buffer probe = holding("probe", Octets{1, 2, 3, 4});
    Graph graph;
    graph.copy(probe.slice(0, 2), probe.slice(2, 2));
    run(graph);
    EXPECT_EQ(octets_in(probe), (Octets{1, 2, 1, 2}));
  }
  DeviceTest::TearDown();
}

Result<Device> Conformance::open(DeviceDesc desc) {
  if (desc.name.empty()) desc.name = GetParam();
  desc.backends.plugins = subjects().backends.plugins;
  return open_device(validated(std::move(desc)));
}

void Conformance::reopen(DeviceDesc desc) {
  close();
  device_ = must(open(std::move(desc)));
}

std::uint64_t Conformance::barriers_between(std::uint64_t levels) const {
  const Buffer word = zeroed("word", 4);
  Graph two_levels;
  two_levels.fill(word, 1);
  two_levels.fill(word, 2);
  return must(device_.compile(two_levels)).counters().barriers == 0 ? 0 : levels - 1;
}

Result<> Conformance::verdict_on(const Graph& graph) const {
  const auto program = device_.compile(graph);
  if (program) return {};
  const auto validation = graph.validate();
  const auto fence = device_.submit(graph);
  for (const Error* error : {error_of(validation), error_of(fence)}) {
    EXPECT_TRUE(failed_with(error, program.error().code, {})) << program.error().message;
  }
  return std::unexpected(program.error());
}

}  // namespace halyard::test
