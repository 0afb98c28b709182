#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <deque>
#include <functional>
#include <string>
#include <thread>

#include "backends/cpu/backend.hpp"
#include "halyard/cpu.hpp"
#include "halyard/cpu_kernel.hpp"
#include "halyard/halyard.hpp"
#include "support/expect.hpp"

namespace halyard::test {

/// Whether it came true before a time that only a hang would reach.
inline bool eventually(const std::function<bool()>& condition) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

/// The program's own copy of the CPU backend, with a kernel that calls back into the test.
class OnCpu : public testing::Test {
 protected:
  using Options = std::vector<std::pair<std::string, std::string>>;
  using Body = std::function<void(const HalyardCpuDispatch*, std::uint64_t, std::uint64_t, void*)>;

  static Result<Device> try_open(const Options& options) {
    return open_device(
        {.name = "cpu", .backends = {.extra = {&cpu::backend()}, .options = options}});
  }

  /// It reads its first binding, and writes its second.
  static EntryPoint interface(Variant variant) {
    return {.bindings = {{.access = Access::read}, {.access = Access::read_write, .binding = 1}},
            .push_size = sizeof(std::uintptr_t),
            .variants = {std::move(variant)}};
  }

  void open(const Options& options) {
    device_ = must(try_open(options));
    const auto call = [](const HalyardCpuDispatch* it, std::uint64_t first, std::uint64_t end,
                         void* scratch) { (*cpu::push<const Body*>(it))(it, first, end, scratch); };
    kernel_ = must(device_.create_kernel({.raw = interface(cpu::variant_of(call))}));
  }
  void open(int threads) { open({{"cpu.threads", std::to_string(threads)}}); }

  Buffer buffer(std::uint64_t size = 16) {
    return must(device_.create_buffer({.size = size, .intent = Intent::read_back}));
  }

  void add(Graph& graph, DispatchDesc desc, Body body) {
    const auto address = reinterpret_cast<std::uintptr_t>(&bodies_.emplace_back(std::move(body)));
    desc.push = bytes_of(address);
    graph.dispatch(kernel_, desc);
  }
  /// A dispatch of one group that comes after earlier ones on `chain`.
  void add_step(Graph& graph, const Buffer& chain, const std::function<void()>& body) {
    add(graph, {.bind = {chain, chain}}, [=](auto...) { body(); });
  }

  void run(const Graph& graph) { must(must(device_.submit(graph)).wait()); }

  std::uint64_t total(std::uint64_t WorkerStatistics::* figure) {
    std::uint64_t sum = 0;
    for (const WorkerStatistics& worker : must(device_.workers())) sum += worker.*figure;
    return sum;
  }

  std::deque<Body> bodies_;
  Device device_;
  Kernel kernel_;
};

}  // namespace halyard::test
