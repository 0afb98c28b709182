#pragma once

#include <algorithm>
#include <utility>

#include "runtime/fake_backend.hpp"
#include "support/device_test.hpp"

namespace halyard::test {

/// A fixture with a device of the fake backend.
class OnFake : public DeviceTest {
 protected:
  void SetUp() override { reopen(); }
  void TearDown() override {
    fake_.release();
    DeviceTest::TearDown();
  }

  static Result<Device> open(DeviceDesc desc = {}) {
    desc.name = "fake";
    desc.backends.extra = {&FakeBackend::table()};
    return open_device(desc);
  }

  /// Also takes up changes to the fake's info.
  void reopen(DeviceDesc desc = {}) {
    close();
    device_ = must(open(std::move(desc)));
  }

  /// Finishes what setting up has submitted, and forgets its calls.
  void settle() {
    must(device_.wait_idle());
    fake_.take_calls();
  }

  /// How many calls of that name were made since calls were last taken.
  std::ptrdiff_t take_count(std::string_view call) {
    return std::ranges::count(fake_.take_calls(), call);
  }

  /// Submit one command, and do not wait.
  Fence fill(const Range& range, std::uint32_t value, Queue queue = Queue::main) const {
    Graph graph;
    graph.fill(range, value);
    return must(device_.submit(graph, {}, {.queue = queue}));
  }
  Fence copy(const Range& from, const Range& to, Queue queue = Queue::main) const {
    Graph graph;
    graph.copy(from, to);
    return must(device_.submit(graph, {}, {.queue = queue}));
  }

  FakeBackend fake_;
};

}  // namespace halyard::test
