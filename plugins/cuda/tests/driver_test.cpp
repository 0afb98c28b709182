// What the backend asks of the driver, and what it does when the driver fails. It needs the fake.
#include <chrono>
#include <cstring>
#include <thread>

#include "fake.hpp"
#include "on_cuda.hpp"

namespace halyard::cuda {
namespace {

using namespace std::chrono_literals;
using Indices = std::vector<std::size_t>;

class Driver : public OnCuda {
 protected:
  void SetUp() override { fake_ = {}; }

  void open() { device_ = must(open_device({.name = "cuda"})); }
  int calls(const char* name) const { return fake_.calls[name]; }
  Buffer sized(std::uint64_t size) const {
    return must(device_.create_buffer({.size = size, .uninitialized = true}));
  }

  void fail(std::string_view name, CUresult result, int after = 0) const {
    fake_.sabotage = [=](std::string_view call) mutable {
      return call == name && after-- == 0 ? std::optional(result) : std::nullopt;
    };
  }

  static testing::AssertionResult is_unavailable(std::string_view mention,
                                                 const std::string& driver = "libcuda.so.1") {
    return fails(open_device({.name = "cuda", .backends = {.options = {{"cuda.driver", driver}}}}),
                 ErrorCode::unavailable, mention);
  }

  /// Uses every kind of object and command.
  void use_everything() {
    open();
    const Buffer state = holding({1, 2, 3, 4});
    Graph graph;
    const Slot slot = graph.slot("slot", 16);
    mix(graph, state, slot, 1);
    graph.fill(slot.slice(4, 4), 0);
    graph.copy(slot.slice(0, 4), slot.slice(8, 4));
    const Program program = must(device_.compile(graph));
    for (const Intent intent : {Intent::upload, Intent::device, Intent::device}) {
      const Buffer result = holding(Words(4), intent);
      must(intent == Intent::upload ? device_.submit(graph, {{slot, result}})
                                    : device_.submit(program, {{slot, result}}));
      EXPECT_EQ(contents(result), (Words{4, 0, 4, 13}));
    }
    const Profiler profiler = must(device_.create_profiler({.host_zones = false}));
    must(device_.submit(graph, {{slot, sized(16)}}, {.profiler = profiler}));
    const Program timed = must(device_.compile(graph, {.profiler = profiler}));
    must(must(device_.submit(timed, {{slot, sized(16)}})).wait());
    EXPECT_EQ(must(profiler.collect()).zones.size(), 6U);
  }

  fake::Controls& fake_ = fake::controls();
};

TEST_F(Driver, IsUnavailableWithTheReason) {
  EXPECT_TRUE(is_unavailable("could not be loaded", "/nowhere/libcuda.so.1"));
  EXPECT_TRUE(is_unavailable("not a CUDA driver", "libm.so.6"));
  EXPECT_TRUE(fails(open_device({.name = "cuda", .backends = {.options = {{"cuda.drivr", "x"}}}}),
                    ErrorCode::unavailable, "no option cuda.drivr"));
  fake_ = {.version = 12020};
  EXPECT_TRUE(is_unavailable("has CUDA 12.2"));
  EXPECT_EQ(calls("cuInit"), 0);
  fake_ = {.devices = 0};
  EXPECT_TRUE(is_unavailable("cuInit returned"));
  fake_ = {.architecture = 61};
  EXPECT_TRUE(is_unavailable("below 7.0"));
}

TEST_F(Driver, OffersTheTargetsThatTheDeviceRuns) {
  const auto offered = [&](int architecture) {
    fake_.architecture = architecture;
    const DeviceInfo info = must(open_device({.name = "cuda"})).info();
    std::string names;
    for (const char* name : {"compute_75", "compute_90", "compute_90a", "compute_100f", "sm_75",
                             "sm_80", "sm_86", "sm_89", "sm_90", "sm_90a", "sm_100a"}) {
      if (info.has(name)) names.append(name).append(" ");
    }
    return names;
  };
  EXPECT_EQ(offered(86), "compute_75 sm_80 sm_86 ");
  EXPECT_EQ(offered(90), "compute_75 compute_90 compute_90a sm_90 sm_90a ");
  EXPECT_EQ(offered(103), "compute_75 compute_90 compute_100f ");
  EXPECT_EQ(offered(120), "compute_75 compute_90 ");
}

TEST_F(Driver, KeepsTheCubinsOfTegraAndOfDesktopsApart) {
  const auto runs = [&](int architecture, const char* target) {
    fake_.architecture = architecture;
    return must(open_device({.name = "cuda"})).info().has(target);
  };
  EXPECT_TRUE(runs(87, "sm_87"));
  EXPECT_TRUE(runs(87, "compute_80"));
  EXPECT_FALSE(runs(87, "sm_80"));
  EXPECT_FALSE(runs(87, "sm_86"));
  EXPECT_FALSE(runs(72, "sm_70"));
  EXPECT_FALSE(runs(101, "compute_100f"));
  EXPECT_TRUE(runs(110, "sm_110a"));

  EXPECT_FALSE(runs(89, "sm_87"));
  EXPECT_FALSE(runs(75, "sm_72"));
  EXPECT_TRUE(runs(89, "sm_86"));
  EXPECT_TRUE(runs(89, "compute_87"));
  EXPECT_TRUE(runs(121, "sm_120"));
}

TEST_F(Driver, GetsOneGraphWhoseEdgesAreTheChains) {
  open();
  Graph graph;
  for (int chain = 0; chain < 2; ++chain) {
    Buffer last = sized(16);
    for (int i = 0; i < 3; ++i) {
      const Buffer next = sized(16);
      mix(graph, std::exchange(last, next), next, 1);
    }
  }
  const Program program = must(device_.compile(graph));
  for (int i = 0; i < 3; ++i) must(device_.submit(program));
  std::vector<Indices> edges;
  edges.reserve(fake_.last_graph.size());
  for (const auto& node : fake_.last_graph) edges.push_back(node.dependencies);
  EXPECT_EQ(edges, (std::vector<Indices>{{}, {}, {0}, {1}, {2}, {3}}));
  EXPECT_EQ(calls("cuGraphInstantiateWithFlags"), 1);
  EXPECT_EQ(calls("cuGraphLaunch"), 3);
  EXPECT_EQ(calls("cuLaunchKernel"), 0);
}

TEST_F(Driver, GetsEventsOnEachTimedCommandsOwnEdges) {
  open();
  const Profiler profiler = must(device_.create_profiler({.host_zones = false}));
  const Buffer chained = sized(16);
  const Buffer apart = sized(16);
  Graph graph;
  mix(graph, sized(16), chained, 1);
  mix(graph, sized(16), apart, 1);
  mix(graph, chained, sized(16), 1);
  const Program program = must(device_.compile(graph, {.profiler = profiler}));
  must(must(device_.submit(program)).wait());
  std::vector<Indices> edges;
  std::string kernels;
  for (const auto& node : fake_.last_graph) {
    edges.push_back(node.dependencies);
    kernels += node.kernel.front();
  }
  EXPECT_EQ(kernels, "emeemeeme");
  EXPECT_EQ(edges, (std::vector<Indices>{{}, {0}, {1}, {}, {3}, {4}, {2}, {6}, {7}}));
  EXPECT_EQ(must(profiler.collect()).zones.size(), 3U);
  EXPECT_EQ(fake_.stalls, 0);
}

TEST_F(Driver, GetsNoMoreEventsOnceTimedSubmissionsRepeat) {
  open();
  const Profiler profiler = must(device_.create_profiler({.host_zones = false}));
  Graph graph;
  mix(graph, sized(16), sized(16), 1);
  const Program program = must(device_.compile(graph, {.profiler = profiler}));
  const auto repeat = [&] {
    for (int i = 0; i < 10; ++i) {
      must(must(device_.submit(program)).wait());
      must(must(device_.submit(graph, {}, {.profiler = profiler})).wait());
    }
    EXPECT_EQ(must(profiler.collect()).zones.size(), 20U);
    return calls("cuEventCreate");
  };
  const int events = repeat();
  EXPECT_EQ(repeat(), events);
}

TEST_F(Driver, GivesAKernelsAttributesAsItsStatistics) {
  open();
  const Kernel kernel = must(device_.create_kernel({.bundle = bundle(), .entry = "mix"}));
  std::map<std::string, double> found;
  for (const CodeStatistic& each : must(kernel.statistics())) found[each.name] = each.value;
  EXPECT_EQ(found, (decltype(found){{"Registers", 64},
                                    {"Local memory", 0},
                                    {"Static shared memory", 0},
                                    {"Constant memory", 0},
                                    {"Largest group", 1024}}));
}

TEST_F(Driver, GetsAnEmptyNodeBetweenManyCommandsAndMany) {
  constexpr std::uint32_t kMany = 64;
  open();
  const Buffer shared = holding(Words(4ULL * kMany, 1));
  const Buffer results = holding(Words(4ULL * kMany));
  const Buffer zeros = holding(Words(4));
  Graph graph;
  for (std::uint64_t i = 0; i < kMany; ++i) mix(graph, shared, results.slice(16 * i, 16), 2);
  for (std::uint64_t i = 0; i < kMany; ++i) mix(graph, zeros, shared.slice(16 * i, 16), 7);
  must(device_.submit(must(device_.compile(graph))));
  EXPECT_EQ(contents(results), Words(4ULL * kMany, 5));
  EXPECT_EQ(contents(shared), Words(4ULL * kMany, 7));

  std::size_t edges = 0;
  for (const auto& node : fake_.last_graph) edges += node.dependencies.size();
  EXPECT_LE(edges, 4 * kMany);
  EXPECT_GE(calls("cuGraphAddEmptyNode"), 1);
}

TEST_F(Driver, UpdatesOnlyTheNodesOfASlotThatMoved) {
  open();
  Graph graph;
  const Slot in = graph.slot("in", 4);
  const Slot out = graph.slot("out", 4);
  const Range first = graph.transient("first", 4);
  const Range second = graph.transient("second", 4);
  mix(graph, in, first, 1);
  mix(graph, first, second, 2);
  mix(graph, second, out, 3);
  const Program program = must(device_.compile(graph));
  const Buffer output = holding({0});
  std::vector<Buffer> inputs;  // Kept, so that none has another's address.
  for (std::uint32_t n = 0; n < 5; ++n) {
    must(device_.submit(program, {{in, inputs.emplace_back(holding({n}))}, {out, output}}));
    EXPECT_EQ(contents(output), Words{(27 * n) + 18});
  }
  EXPECT_EQ(calls("cuGraphCreate"), 1);
  EXPECT_EQ(calls("cuGraphInstantiateWithFlags"), 1);
  EXPECT_EQ(calls("cuGraphExecKernelNodeSetParams"), 4);

  fail("cuGraphExecKernelNodeSetParams", CUDA_ERROR_INVALID_VALUE);
  must(device_.submit(program, {{in, holding({10})}, {out, output}}));
  EXPECT_EQ(contents(output), Words{288});
  EXPECT_EQ(calls("cuGraphInstantiateWithFlags"), 2);
}

TEST_F(Driver, GetsPlainLaunchesForAOneShotAndNoNewObjects) {
  open();
  const Buffer state = sized(16);
  Graph graph;
  mix(graph, state, state, 1);
  graph.fill(state, 0);
  graph.copy(state.slice(0, 4), state.slice(4, 4));
  for (int i = 0; i < 10; ++i) must(must(device_.submit(graph)).wait());
  for (const char* name : {"cuLaunchKernel", "cuMemsetD32Async", "cuMemcpyAsync"}) {
    EXPECT_EQ(calls(name), 10) << name;
  }
  EXPECT_EQ(calls("cuGraphCreate"), 0);
  EXPECT_EQ(calls("cuEventCreate"), 1);
  EXPECT_EQ(fake_.stalls, 0);
}

TEST_F(Driver, AllocatesOnceForManySmallBuffers) {
  open();
  std::vector<Buffer> buffers(5000);
  for (Buffer& buffer : buffers) buffer = sized(1000);
  EXPECT_EQ(calls("cuMemAlloc"), 1);
}

TEST_F(Driver, FreesOnlyWhenNothingIsRunning) {
  open();
  const Buffer state = sized(16);
  Graph graph;
  graph.fill(state, 0);
  Buffer large = sized(64 << 20);
  const Fence first = must(device_.submit(graph));
  large = {};
  // The runtime destroys it once `first` is done, which it learns as it submits more.
  while (must(device_.memory())[0].buffer_bytes > 1 << 20) must(device_.submit(graph));
  EXPECT_EQ(fake_.stalls, 0);
  must(device_.wait_idle());
  EXPECT_EQ(calls("cuMemFree"), 1);
  EXPECT_EQ(fake_.stalls, 0);
}

TEST_F(Driver, GetsItsSpareMemoryBackWhenItHasNoOther) {
  fake_.memory = 100 << 20;
  open();
  sized(16);
  const Buffer most = sized(90 << 20);
  EXPECT_TRUE(
      fails(device_.create_buffer({.size = 20 << 20}), ErrorCode::out_of_memory, "cuMemAlloc"));
  const MemoryHeap heap = must(device_.memory())[0];
  EXPECT_EQ(heap.usage, 90U << 20);
  EXPECT_EQ(heap.budget, 100U << 20);
}

TEST_F(Driver, NeverMakesATimedWaitOrAPollBlock) {
  open();
  const Buffer state = sized(4);
  fake_.paused = true;
  const Fence fence = must(device_.upload(state, bytes_of(Words{5})));
  EXPECT_FALSE(must(fence.poll()));
  for (const auto timeout : {0ms, 5ms}) {
    const auto start = std::chrono::steady_clock::now();
    EXPECT_TRUE(fails(fence.wait(timeout), ErrorCode::timeout, ""));
    EXPECT_GE(std::chrono::steady_clock::now() - start, timeout);
  }
  fake_.paused = false;
  EXPECT_EQ(contents(state), Words{5});
  EXPECT_EQ(fake_.stalls, 0);
}

TEST_F(Driver, KeepsTheCallersContextCurrent) {
  cuCtxPushCurrent(fake::foreign_context());
  use_everything();
  close();
  CUcontext current = nullptr;
  cuCtxPopCurrent(&current);
  EXPECT_EQ(current, fake::foreign_context());
}

TEST_F(Driver, CanFailAtAnyCallAndLeakNothing) {
  int failures = 0;
  for (int doomed = 0, seen = 0; doomed <= seen; ++doomed) {
    seen = 0;
    fake_.sabotage = [&](std::string_view call) {
      const bool now = call != "cuEventQuery" && seen++ == doomed;
      return now ? std::optional(CUDA_ERROR_OUT_OF_MEMORY) : std::nullopt;
    };
    try {
      use_everything();
    } catch (const std::runtime_error& error) {
      ++failures;
      EXPECT_TRUE(std::string_view(error.what()).contains("returned CUDA_ERROR_2")) << error.what();
    }
    close();  // The fake checks for leaks as the context goes.
    ASSERT_EQ(fake_.allocated, 0U);
  }
  fake_.sabotage = {};
  EXPECT_GT(failures, 50);
}

TEST_F(Driver, RefusingALaunchLeavesNothingRunningAndTheDeviceUsable) {
  open();
  const Buffer state = holding({1});
  must(device_.wait_idle());
  Graph graph;
  for (int i = 0; i < 3; ++i) mix(graph, state, state, 0);
  fail("cuLaunchKernel", CUDA_ERROR_OUT_OF_MEMORY, 2);
  EXPECT_TRUE(fails(device_.submit(graph), ErrorCode::out_of_memory, "after 2 commands"));
  EXPECT_EQ(fake_.stalls, 1);
  must(device_.submit(graph));
  EXPECT_EQ(contents(state), Words{243});
}

TEST_F(Driver, AFaultEndsEveryWaitAndEveryLaterCall) {
  open();
  {
    const Buffer state = sized(4);
    Graph graph;
    mix(graph, state, state, 0);
    const Program program = must(device_.compile(graph));
    fake_.paused = true;
    const Fence fence = must(device_.submit(program));
    fake_.paused = false;
    fake_.faulting = true;
    const std::jthread other([&] { EXPECT_TRUE(fails(fence.wait(), ErrorCode::device_lost, "")); });
    EXPECT_TRUE(fails(fence.wait(), ErrorCode::device_lost, ""));
    EXPECT_TRUE(fails(device_.submit(program), ErrorCode::device_lost, ""));
    EXPECT_TRUE(fails(device_.create_buffer({.size = 4}), ErrorCode::device_lost, ""));
  }
  close();
  EXPECT_EQ(fake_.allocated, 0U);
}

using FakeDeathTest = Driver;

TEST_F(FakeDeathTest, EndsTheProcessWhenARuleIsBroken) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A forked child cannot use the device.
  open();
  CUdeviceptr address = 0;
  EXPECT_DEATH(cuMemAlloc(&address, 4), "context must be current");
  const auto leak = [&] {
    cuCtxPushCurrent(static_cast<CUcontext>(must(device_.native("CUcontext"))));
    cuMemAlloc(&address, 4);
  };
  EXPECT_DEATH((leak(), close()), "outlive its context");
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  EXPECT_DEATH((leak(), std::memset(reinterpret_cast<void*>(address), 0, 4)), "");
}

}  // namespace
}  // namespace halyard::cuda
