#include <array>
#include <functional>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Lifetimes);
HALYARD_CONFORMANCE_SUITE(EmptyHandles);

TEST_P(Lifetimes, HandlesMayBeDroppedInAnyOrderWhileWorkRuns) {
  constexpr std::size_t kHandles = 7;
  for (std::size_t last = 0; last < kHandles; ++last) {
    if (!device_) reopen({});
    Buffer state = zeroed("state", 1 << 18);
    Kernel step = kernel("advance");
    BindGroup group = must(device_.create_bind_group({.kernel = step, .bind = {state}}));
    Graph graph;
    graph.dispatch(step, {.groups = groups_over(state), .bind_group = group, .push = bytes_of(1U)});
    graph.copy(graph.data(bytes_of(1U)), graph.transient("scratch", 4));
    Program program = must(device_.compile(graph));
    must(device_.submit(graph));
    Fence fence = must(device_.submit(program));

    const std::array<std::function<void()>, kHandles> drops{
        [&] { close(); },    [&] { state = {}; },   [&] { step = {}; }, [&] { group = {}; },
        [&] { graph = {}; }, [&] { program = {}; }, [&] { fence = {}; }};
    for (std::size_t i = 1; i < kHandles; ++i) drops[(last + i) % kHandles]();
    EXPECT_OK(fence.wait());
    drops[last]();
  }
}

TEST_P(Lifetimes, AMappingOutlivesItsBufferAndDevice) {
  Buffer result = zeroed("result", 4096, Intent::read_back);
  {
    Graph graph;
    advance(graph, result, 9);
    must(device_.submit(graph));
  }
  close();
  const Mapping mapping = must(result.map());
  result = {};
  EXPECT_SAME(mapping.bytes(), Words(1024, 9));
}

TEST_P(Lifetimes, AProgramDoesNotKeepItsSlotsBuffers) {
  const auto buffer_bytes = [&] {
    must(device_.wait_idle());
    std::uint64_t total = 0;
    for (const MemoryHeap& heap : must(device_.memory())) total += heap.buffer_bytes;
    return total;
  };
  constexpr std::uint64_t kSize = 4 << 20;
  Graph graph;
  const Slot slot = graph.slot("slot", kSize);
  graph.fill(slot, 1);
  const Program program = must(device_.compile(graph));
  Buffer buffer = zeroed("visitor", kSize);
  run(program, {{slot, buffer}});
  const std::uint64_t with_buffer = buffer_bytes();
  buffer = {};
  EXPECT_LE(buffer_bytes() + kSize, with_buffer);
}

TEST_P(Lifetimes, AMovedGraphKeepsItsSlotsAndLeavesAnEmptyOneBehind) {
  const Buffer buffer = zeroed("buffer", 8);
  Graph first;
  const Slot slot = first.slot("slot", 4);
  first.fill(slot, 1);
  const Graph second = std::move(first);
  run(second, {{slot, buffer.slice(0, 4)}});
  // NOLINTBEGIN(bugprone-use-after-move): that is the subject
  run(first);
  first.fill(buffer.slice(4), 2);
  run(first);
  // NOLINTEND(bugprone-use-after-move)
  EXPECT_EQ(words_in(buffer), (Words{1, 2}));
}

TEST_P(Lifetimes, CopiesShareTheObjectAndAMoveLeavesNone) {
  Buffer first = zeroed("buffer", 8);
  const Buffer copy = first;
  EXPECT_TRUE(copy == first);
  EXPECT_FALSE(copy == zeroed("buffer", 8));
  const Buffer second = std::move(first);
  EXPECT_TRUE(second == copy);
  EXPECT_FALSE(first);  // NOLINT(bugprone-use-after-move): that is the subject
  EXPECT_ERROR(device_.upload(first, bytes_of(1U)), invalid_argument, "empty");
}

TEST_P(Lifetimes, ABufferOfAnotherDeviceIsNeverTakenForOneThatAGraphHas) {
  // Each is its device's first.
  const Device one = must(open());
  const Buffer own = must(one.create_buffer({.label = "own", .size = 4}));
  const Buffer foreign = must(must(open()).create_buffer({.label = "foreign", .size = 4}));
  Graph graph;
  graph.fill(own, 1);
  graph.fill(foreign, 2);
  EXPECT_ERROR(one.submit(graph), invalid_argument, "foreign", "another device");
}

TEST_P(EmptyHandles, AreRefusedAsArguments) {
  const Buffer buffer = zeroed("buffer", 4);
  Octets bytes(4);
  EXPECT_ERROR(device_.create_kernel({}), invalid_argument, "empty");
  EXPECT_ERROR(device_.create_bind_group({.bind = {buffer}}), invalid_argument, "empty");
  EXPECT_ERROR(device_.submit(Program{}), invalid_argument, "empty");
  EXPECT_ERROR(device_.upload(Range{}, bytes_of(bytes)), invalid_argument, "empty");
  EXPECT_ERROR(device_.read(Buffer{}.slice(0, 4), writable_bytes_of(bytes)), invalid_argument,
               "empty");

  Graph graph;
  graph.dispatch({}, {.label = "ghost"});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "ghost", "empty");
  graph.clear();
  graph.copy(Range{}, buffer, {.label = "ghost"});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "ghost", "empty");
  graph.clear();
  graph.fill(Slot{}, 0, {.label = "ghost"});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "ghost", "empty");
}

TEST_P(EmptyHandles, FailTheirOwnCalls) {
  const Buffer buffer = zeroed("buffer", 4);
  const Device none;
  Octets bytes(4);
  EXPECT_ERROR(none.memory(), invalid_argument, "empty");
  EXPECT_ERROR(none.create_buffer({.size = 4}), invalid_argument, "empty");
  EXPECT_ERROR(none.create_kernel({.bundle = bundle_named("idle")}), invalid_argument, "empty");
  EXPECT_ERROR(none.create_bind_group({.kernel = kernel("idle")}), invalid_argument, "empty");
  EXPECT_ERROR(none.compile({}), invalid_argument, "empty");
  EXPECT_ERROR(none.submit(Graph{}), invalid_argument, "empty");
  EXPECT_ERROR(none.submit(must(device_.compile({}))), invalid_argument, "empty");
  EXPECT_ERROR(none.upload(buffer, bytes_of(bytes)), invalid_argument, "empty");
  EXPECT_ERROR(none.read(buffer, writable_bytes_of(bytes)), invalid_argument, "empty");
  EXPECT_ERROR(none.wait_idle(), invalid_argument, "empty");
  EXPECT_ERROR(Buffer{}.map(), invalid_argument, "empty");
  EXPECT_ERROR(Buffer{}.address(), invalid_argument, "empty");
}

TEST_P(EmptyHandles, DescribeNothing) {
  EXPECT_EQ(Device{}.info().name, "");
  EXPECT_EQ(Device{}.counters().submissions, 0U);
  EXPECT_EQ(Buffer{}.label(), "");
  EXPECT_EQ(Buffer{}.size(), 0U);
  EXPECT_EQ(Buffer{}.intent(), Intent::device);
  EXPECT_TRUE(Mapping{}.bytes().empty());
  EXPECT_EQ(Kernel{}.label(), "");
  EXPECT_EQ(Kernel{}.entry_point().name, "");
  EXPECT_EQ(Kernel{}.variant().format, "");
  EXPECT_EQ(Kernel{}.group_size()[0], 0U);
  EXPECT_EQ(Program{}.label(), "");
  EXPECT_EQ(Program{}.counters().submissions, 0U);
}

}  // namespace
}  // namespace halyard::test
