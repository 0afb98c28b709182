#include "conformance/conformance.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace halyard::test {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  return value ? value : "";
}

bool is_absent(const std::string& name) {
  // Without validation, so that a missing layer counts as a broken device.
  const auto device = open_device({.name = name});
  return !device && (device.error().code == ErrorCode::not_found ||
                     device.error().code == ErrorCode::unavailable);
}

}  // namespace

std::vector<std::string> devices_under_test() {
  std::vector<std::string> names;
  std::istringstream list(environment("HALYARD_TEST_DEVICES"));
  for (std::string name; std::getline(list, name, ',');) {
    if (!name.empty()) names.push_back(name);
  }
  if (names.empty()) names.emplace_back("vulkan");
  return names;
}

std::string device_suffix(const testing::TestParamInfo<std::string>& info) {
  std::string suffix = info.param;
  std::ranges::replace_if(suffix, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return suffix;
}

void Conformance::SetUp() {
  auto device = open();
  if (!device && environment("CI").empty() && is_absent(GetParam())) {
    GTEST_SKIP() << device.error().message;
  }
  device_ = must(std::move(device));
}

void Conformance::TearDown() {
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
  desc.name = GetParam();
  return open_device(validated(std::move(desc)));
}

void Conformance::reopen(DeviceDesc desc) {
  close();
  device_ = must(open(std::move(desc)));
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
