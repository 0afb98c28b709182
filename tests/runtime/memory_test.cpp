#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using Staging = OnFake;
using Retirement = OnFake;
using TransientMemory = OnFake;

constexpr std::uint32_t kBuffer = HALYARD_OBJECT_BUFFER;
constexpr std::uint32_t kRecording = HALYARD_OBJECT_RECORDING;

TEST_F(Staging, StaysWithinItsSizeInEachDirection) {
  for (const std::uint64_t size : {1, 100, 5000, 70'000}) {
    reopen({.staging_size = size});
    const Octets bytes = random_octets(10 * size + 3, 1);
    const Buffer buffer = zeroed("large", bytes.size());
    must(device_.upload(buffer.slice(0, 1), bytes_of(bytes).first(1)));
    must(device_.upload(buffer, bytes_of(bytes)));
    EXPECT_SAME(octets_in(buffer), bytes);
    for (const std::uint32_t intent : {HALYARD_INTENT_UPLOAD, HALYARD_INTENT_READ_BACK}) {
      EXPECT_LE(fake_.bytes(intent), size);
      // A ring that has been outgrown lasts until the device has read it.
      EXPECT_LT(fake_.peak_bytes(intent), 2 * size);
    }
  }
}

TEST_F(Staging, IsReusedOnlyWhenTheDeviceHasReadIt) {
  reopen({.staging_size = 8192});
  const Octets bytes = random_octets(100'000, 1);
  const Buffer buffer = zeroed("target", bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += 1000) {
    must(device_.upload(buffer.slice(at), bytes_of(bytes).subspan(at, 1000),
                        {.queue = Queue::transfer}));
  }
  EXPECT_SAME(octets_in(buffer), bytes);
}

TEST_F(Staging, TakesARingsWorthWithoutBlocking) {
  reopen({.staging_size = 1 << 16});
  const Buffer buffer = zeroed("target", 1 << 16);
  settle();
  must(device_.upload(buffer, bytes_of(Octets(1 << 16))));
  EXPECT_EQ(take_count("wait"), 0);
}

TEST_F(Staging, NeverAsksForMoreThanTheLargestBuffer) {
  fake_.info.max_buffer_size = 10'000;
  reopen();
  const Octets bytes = random_octets(10'000, 1);
  const Buffer buffer = holding("largest", bytes);
  for (int i = 0; i < 4; ++i) must(device_.upload(buffer, bytes_of(bytes)));
  EXPECT_SAME(octets_in(buffer), bytes);
}

TEST_F(Staging, HoldsGraphDataWithinItsSizeAndGivesBackWhatExceededIt) {
  reopen({.staging_size = 8192});
  const Buffer sink = zeroed("sink", 100'000);
  const auto frame = [&](std::size_t size) {
    Graph graph;
    graph.copy(graph.data(bytes_of(Octets(size, 1))), sink.slice(0, size));
    must(device_.submit(graph));
  };
  for (int i = 0; i < 50; ++i) frame(1000);
  EXPECT_LE(fake_.peak_bytes(HALYARD_INTENT_UPLOAD), 8192U);
  frame(100'000);
  EXPECT_SAME(octets_in(sink), Octets(100'000, 1));
  for (int i = 0; i < 50; ++i) frame(1000);
  settle();
  EXPECT_LE(fake_.bytes(HALYARD_INTENT_UPLOAD), 8192U);
}

TEST_F(Retirement, ALargeHeapOfOneShotTransientsGoesWhenItIsNoLongerNeeded) {
  constexpr std::uint64_t kLarge = std::uint64_t{65} << 20;
  fake_.info.max_buffer_size = kLarge;
  reopen();
  const auto frame = [&](std::uint64_t size) {
    Graph graph;
    graph.fill(graph.transient("scratch", size).slice(0, 4), 1);
    run(graph);
  };
  frame(kLarge);
  frame(64);
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), kLarge);
  for (int i = 0; i < 256; ++i) frame(64);
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), 64U);
}

TEST_F(Retirement, OneShotTransientsMakeWayWhenMemoryRunsOut) {
  Graph graph;
  graph.fill(graph.transient("scratch", 4096), 1);
  run(graph);
  fake_.fail("create_buffer", HALYARD_OUT_OF_MEMORY);
  const Buffer wanted = zeroed("wanted", 64);
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), 64U);
  run(graph);
}

TEST_F(Retirement, ObjectsLastUntilTheirWorkIsDoneAndNoLonger) {
  {
    const Kernel step = kernel("advance");
    const Buffer state = zeroed("state", 64, Intent::upload);
    Graph graph;
    graph.dispatch(
        step, {.bind_group = must(device_.create_bind_group({.kernel = step, .bind = {state}})),
               .push = bytes_of(1U)});
    must(device_.submit(graph));
    must(device_.submit(must(device_.compile(graph))));
  }
  EXPECT_EQ(take_count("wait"), 0) << "dropping a handle must not block";
  for (const std::uint32_t type :
       {HALYARD_OBJECT_BUFFER, HALYARD_OBJECT_KERNEL, HALYARD_OBJECT_GROUP}) {
    EXPECT_EQ(fake_.live(type), 1U) << type;
  }
  settle();
  for (const std::uint32_t type :
       {HALYARD_OBJECT_BUFFER, HALYARD_OBJECT_KERNEL, HALYARD_OBJECT_GROUP}) {
    EXPECT_EQ(fake_.live(type), 0U) << type;
  }
}

TEST_F(Retirement, ABufferWaitsForBothQueues) {
  const Buffer sink = zeroed("sink", 128, Intent::upload);
  for (const Queue first : {Queue::main, Queue::transfer}) {
    Buffer source = zeroed("source", 64, Intent::upload);
    const Fence on_main = copy(source, sink.slice(0, 64));
    const Fence on_transfer = copy(source, sink.slice(64), Queue::transfer);
    source = {};
    must((first == Queue::main ? on_main : on_transfer).wait());
    fill(sink.slice(first == Queue::main ? 0 : 64, 4), 0, first);
    EXPECT_EQ(fake_.live(kBuffer), 2U);
    settle();
    EXPECT_EQ(fake_.live(kBuffer), 1U);
  }
}

TEST_F(Retirement, KeepsUpWithAProgramThatNeverWaits) {
  for (int frame = 0; frame < 200; ++frame) {
    fill(zeroed("frame", 64), 1);
    fake_.drain(Queue::transfer);
    fake_.drain(Queue::main);
  }
  EXPECT_LE(fake_.live(kBuffer), 8U);
  EXPECT_LE(fake_.live(kRecording), 8U);
}

TEST_F(Retirement, IsWaitedForBeforeAnAllocationIsGivenUp) {
  fill(zeroed("dropped", 4096), 1);
  fake_.fail("create_buffer", HALYARD_OUT_OF_MEMORY);
  const Buffer next = must(device_.create_buffer({.size = 1000, .uninitialized = true}));
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), next.size());
}

TEST_F(Retirement, ClosingTheDeviceFinishesItsWorkFirst) {
  fill(zeroed("first", 64), 1);
  fill(zeroed("second", 64), 1, Queue::transfer);
  close();
  EXPECT_EQ(fake_.pending(Queue::main) + fake_.pending(Queue::transfer), 0U);
  EXPECT_EQ(fake_.take_calls().back(), "destroy_instance");
}

TEST_F(Retirement, APendingRecordingIsReplacedNotRecordedAgain) {
  Graph graph;
  const Slot slot = graph.slot("slot", 4);
  graph.fill(slot, 7);
  const Program program = must(device_.compile(graph, {.max_recordings = 2}));
  const Buffer buffer = zeroed("cells", 160, Intent::upload);
  settle();
  for (std::uint64_t i = 0; i < 40; ++i)
    must(device_.submit(program, {{slot, buffer.slice(4 * i, 4)}}));
  EXPECT_EQ(take_count("wait"), 0);
  EXPECT_SAME(must(buffer.map()).bytes(), Words(40, 7));
}

TEST_F(Retirement, RecordingsAreBoundedAndTheLeastRecentlyUsedGoes) {
  Graph graph;
  const Slot slot = graph.slot("slot", 4);
  graph.fill(slot, 7);
  const Program program = must(device_.compile(graph, {.max_recordings = 2}));
  const Buffer buffer = zeroed("cells", 400, Intent::upload);
  const auto records = [&](std::uint64_t cell) {
    run(program, {{slot, buffer.slice(4 * cell, 4)}});
    return take_count("record") == 1;
  };
  std::vector<bool> recorded;
  for (const std::uint64_t cell : {0, 1, 0, 2, 0, 1}) recorded.push_back(records(cell));
  EXPECT_EQ(recorded, (std::vector{true, true, false, true, false, true}));
  for (std::uint64_t cell = 3; cell < 100; ++cell) EXPECT_TRUE(records(cell));
  EXPECT_LE(fake_.live(kRecording), 3U);
}

TEST_F(TransientMemory, IsSplitOverBuffersThatTheDeviceAllows) {
  fake_.info.max_buffer_size = 4096;
  reopen();
  const Buffer ends = zeroed("ends", 24);
  Graph graph;
  std::vector<Range> transients;
  for (std::uint32_t i = 0; i < 6; ++i) {
    graph.fill(transients.emplace_back(graph.transient("part", i % 2 ? 4096 : 1500)), i + 1);
  }
  // These run one after another, so all six are alive at the first.
  for (const Range& transient : transients) graph.copy(transient.slice(0, 4), ends.slice(0, 4));
  for (std::uint64_t i = 0; i < 6; ++i) {
    graph.copy(transients[i].slice(transients[i].size() - 4), ends.slice(4 * i, 4));
  }
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(words_in(ends), (Words{1, 2, 3, 4, 5, 6}));
  EXPECT_GT(program.counters().transient_bytes, 3 * 4096U);
  fill(ends, 0);
  run(graph);
  EXPECT_EQ(words_in(ends), (Words{1, 2, 3, 4, 5, 6}));
}

TEST_F(TransientMemory, IsNotUsedByBothQueuesAtOnce) {
  const Buffer buffer = zeroed("buffer", 128);
  Graph graph;
  const Slot slot = graph.slot("slot", 64);
  const Range scratch = graph.transient("scratch", 64);
  graph.fill(scratch, 1);
  graph.copy(scratch, slot);
  const Program program = must(device_.compile(graph));
  settle();
  must(device_.submit(program, {{slot, buffer.slice(0, 64)}}));
  const std::size_t buffers = fake_.live(kBuffer);
  must(device_.submit(program, {{slot, buffer.slice(64)}}, {.queue = Queue::transfer}));
  const bool has_its_own = fake_.live(kBuffer) > buffers;
  EXPECT_TRUE(has_its_own || !fake_.step(Queue::transfer));
}

TEST_F(TransientMemory, GoesWithItsProgram) {
  Graph graph;
  graph.fill(graph.transient("scratch", 50'000), 1);
  run(must(device_.compile(graph)));
  settle();
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), 0U);
}

}  // namespace
}  // namespace halyard::test
