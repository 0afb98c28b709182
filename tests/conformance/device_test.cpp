#include <algorithm>
#include <bit>
#include <chrono>
#include <thread>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Devices);
HALYARD_CONFORMANCE_SUITE(Fences);

using namespace std::chrono_literals;

TEST_P(Devices, DescribeThemselves) {
  const DeviceInfo& info = device_.info();
  EXPECT_EQ(info.backend, GetParam().substr(0, GetParam().find(':')));
  EXPECT_NE(info.name, "");
  EXPECT_NE(info.vendor, "");
  EXPECT_NE(info.driver, "");
  EXPECT_GT(info.memory_size, 0U);
  EXPECT_TRUE(info.unified_memory || info.kind != DeviceKind::cpu);
  EXPECT_FALSE(info.shader_formats.empty());
  EXPECT_TRUE(std::ranges::is_sorted(info.capabilities));
  for (const std::string& name : info.capabilities) EXPECT_TRUE(info.has(name)) << name;
  EXPECT_FALSE(info.has("time-travel"));
}

TEST_P(Devices, HaveTheLimitsThatPortableCodeCountsOn) {
  EXPECT_GE(limits().max_buffer_size, 1U << 27);
  EXPECT_GE(limits().max_storage_range, 1U << 27);
  EXPECT_GE(limits().max_uniform_range, 16384U);
  EXPECT_GE(limits().max_storage_bindings, 4U);
  EXPECT_GE(limits().max_uniform_bindings, 12U);
  EXPECT_GE(limits().max_push_size, 128U);
  EXPECT_GE(std::ranges::min(limits().max_groups), 65535U);
  EXPECT_GE(std::ranges::min(limits().max_group_size), 64U);
  EXPECT_GE(limits().max_group_invocations, 128U);
  EXPECT_GE(limits().max_workgroup_memory, 16384U);
  EXPECT_TRUE(std::has_single_bit(limits().storage_alignment));
  EXPECT_TRUE(std::has_single_bit(limits().uniform_alignment));
  EXPECT_LE(alignment(), 256U);
  EXPECT_LE(limits().min_subgroup_size, limits().max_subgroup_size);
}

TEST_P(Devices, AreListedAndOpenByIndex) {
  const DeviceInfo& info = device_.info();
  const DeviceList list = must(list_devices(subjects().backends));
  const auto listed = std::ranges::find_if(list.devices, [&](const DeviceInfo& other) {
    return other.backend == info.backend && other.index == info.index;
  });
  ASSERT_NE(listed, list.devices.end());
  EXPECT_EQ(listed->name, info.name);
  EXPECT_EQ(listed->capabilities, info.capabilities);

  const std::string name = info.backend + ":" + std::to_string(info.index);
  EXPECT_EQ(must(open({.name = name})).info().name, info.name);
}

TEST_P(Devices, UnknownNamesAreRefused) {
  const std::string backend = device_.info().backend;
  EXPECT_ERROR(open({.name = "abacus"}), not_found, "abacus", backend);
  EXPECT_ERROR(open({.name = backend + ":99"}), not_found, backend, 99);
  EXPECT_ERROR(open({.disable = {"gravity"}}), invalid_argument, "gravity");
  for (const char* index : {":", ":first", ":-1", ":0x", ":4294967296"}) {
    EXPECT_ERROR(open({.name = backend + index}), invalid_argument, backend + index);
  }
}

TEST_P(Devices, NeedSomeStagingAndProgramsSomeRecordings) {
  EXPECT_ERROR(open({.staging_size = 0}), invalid_argument, "staging_size");
  EXPECT_ERROR(device_.compile({}, {.max_recordings = 0}), invalid_argument, "max_recordings");
}

TEST_P(Devices, WithoutBufferAddressesSaySo) {
  reopen({.disable = {std::string(capability::buffer_address)}});
  EXPECT_FALSE(device_.info().has(capability::buffer_address));
  EXPECT_ERROR(zeroed("weights", 16).address(), unsupported, "weights", capability::buffer_address);
  // Native code takes a pointer like any other value, so its variant need not list the capability.
  const auto made = device_.create_kernel({.bundle = bundle_named("advance_at")});
  if (made) {
    EXPECT_EQ(std::ranges::count(made->variant().capabilities, capability::buffer_address), 0);
  } else {
    EXPECT_ERROR(made, unsupported, "advance_at", capability::buffer_address);
  }
}

TEST_P(Devices, WithoutIndirectDispatchSaySo) {
  reopen({.disable = {std::string(capability::indirect_dispatch)}});
  Graph graph;
  graph.dispatch(kernel("idle"), {.label = "counted", .indirect = zeroed("counts", 12)});
  EXPECT_ERROR(verdict_on(graph), unsupported, "counted", capability::indirect_dispatch);
}

TEST_P(Devices, NameANativeObjectThatTheyLack) {
  EXPECT_ERROR(device_.native("abacus"), not_found, "abacus");
}

TEST_P(Devices, WorkWithEverythingOptionalDisabled) {
  std::vector<std::string> optional = device_.info().capabilities;
  const std::vector<std::string> needed = kernel("advance").variant().capabilities;
  for (const std::string& name : needed) std::erase(optional, name);
  reopen({.disable = optional, .robust = false});
  EXPECT_EQ(device_.info().capabilities.size(), needed.size());
  EXPECT_EQ(device_.info().robustness, Robustness::none);
  const Buffer state = holding("state", Words{1, 2});
  Graph graph;
  advance(graph, state, 1);
  run(graph);
  EXPECT_EQ(words_in(state), (Words{4, 7}));
}

TEST_P(Devices, AccountForBuffersInTheirHeaps) {
  const auto buffer_bytes = [&] {
    std::uint64_t total = 0;
    for (const MemoryHeap& heap : must(device_.memory())) {
      EXPECT_GT(heap.budget, 0U);
      EXPECT_LE(heap.budget, heap.size);
      EXPECT_LE(heap.buffer_bytes, heap.size);
      total += heap.buffer_bytes;
    }
    return total;
  };
  EXPECT_TRUE(std::ranges::any_of(must(device_.memory()), [&](const MemoryHeap& heap) {
    return heap.device_local && heap.size == device_.info().memory_size;
  }));

  constexpr std::uint64_t kSize = 8 << 20;
  const std::uint64_t before = buffer_bytes();
  Buffer buffer = zeroed("large", kSize);
  const std::uint64_t with_buffer = buffer_bytes();
  EXPECT_GE(with_buffer, before + kSize);
  buffer = {};
  must(device_.wait_idle());
  EXPECT_LE(buffer_bytes(), with_buffer - kSize);
}

TEST_P(Fences, AreDoneByDefault) {
  EXPECT_TRUE(must(Fence{}.poll()));
  EXPECT_OK(Fence{}.wait(0ns));
}

TEST_P(Fences, BecomeDoneByPollingAlone) {
  const Buffer result = zeroed("result", 8, Intent::read_back);
  Graph graph;
  graph.fill(result, 7);
  const Fence fence = must(device_.submit(graph));
  while (!must(fence.poll())) std::this_thread::yield();
  EXPECT_OK(fence.wait(0ns));
  EXPECT_OK(fence.wait(-1s));
  EXPECT_SAME(must(result.map({.timeout = 0ns})).bytes(), (Words{7, 7}));
}

TEST_P(Fences, FinishInOrder) {
  Graph graph;
  advance(graph, zeroed("state", 1 << 16), 1);
  const Fence first = must(device_.submit(graph));
  const Fence second = must(device_.submit(graph));
  EXPECT_OK(second.wait(kForever - 1ns));
  EXPECT_TRUE(must(first.poll()));

  const Fence third = must(device_.submit(graph));
  must(device_.wait_idle());
  EXPECT_TRUE(must(third.poll()));
}

TEST_P(Fences, TimeOutWhileTheWorkGoesOn) {
  const Buffer state = zeroed("state", 1 << 20);
  Words expected{0};
  Graph graph;
  Result<> waited;
  bool runs_ahead = false;
  // The work doubles until a wait finds it unfinished, so no speed is assumed.
  for (std::uint32_t length = 0; waited && length < 4096;) {
    for (const std::uint32_t goal = 2 * length + 4; length < goal; ++length)
      advance(graph, state, 1);
    for (std::uint32_t i = 0; i < length; ++i) expected = advanced(expected, 1);
    const Fence fence = must(device_.submit(graph));
    runs_ahead |= !must(fence.poll());
    waited = fence.wait(1ns);
    EXPECT_OK(fence.wait());
  }
  EXPECT_EQ(words_in(state.slice(state.size() - 4)), expected);
  if (!runs_ahead) GTEST_SKIP() << "the device finishes its work before submit returns";
  EXPECT_ERROR(waited, timeout);
}

TEST_P(Devices, CanBeOpenedAgainAndAgainWithNoneOpen) {
  close();
  const bool kept_one = !std::exchange(subjects().kept_open, {}).empty();
  const DeviceDesc desc{.name = GetParam(), .backends = subjects().backends};
  for (int round = 0; round < 40; ++round) must(open_device(desc));
  if (kept_one) subjects().kept_open.push_back(must(open_device(desc)));
  reopen({});
}

}  // namespace
}  // namespace halyard::test
