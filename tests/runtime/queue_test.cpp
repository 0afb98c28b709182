#include <chrono>
#include <future>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using namespace std::chrono_literals;

class Queues : public OnFake {
 protected:
  void SetUp() override {
    OnFake::SetUp();
    weights_ = holding("weights", Words(64, 1), Intent::read_back);
    sink_ = zeroed("sink", 256);
    settle();
  }
  void TearDown() override {
    weights_ = sink_ = {};
    OnFake::TearDown();
  }

  Fence load(const Range& range, std::uint32_t value) const {
    return must(device_.upload(range, bytes_of(Words(range.size() / 4, value)),
                               {.queue = Queue::transfer}));
  }

  /// Whether the work gets done while the other queue stands still.
  bool finishes_alone(const Fence& fence, Queue queue) {
    fake_.drain(queue);
    return must(fence.poll());
  }

  Buffer weights_;
  Buffer sink_;
};

TEST_F(Queues, ABackgroundUploadOvertakesWorkOnOtherBytes) {
  const Fence before = fill(weights_.slice(0, 100), 2);
  fill(weights_.slice(200), 2);
  EXPECT_TRUE(finishes_alone(load(weights_.slice(100, 100), 3), Queue::transfer));
  EXPECT_FALSE(must(before.poll()));
}

TEST_F(Queues, ABackgroundUploadWaitsForTheLastUserOfItsBytesAndNoLonger) {
  copy(weights_.slice(0, 101), sink_.slice(0, 101));
  const Fence unrelated = fill(sink_.slice(200), 2);
  const Fence loaded = load(weights_.slice(100), 3);
  EXPECT_EQ(take_count("wait"), 0) << "the queue waits, not the host";
  EXPECT_FALSE(finishes_alone(loaded, Queue::transfer));
  fake_.step(Queue::main);
  EXPECT_TRUE(finishes_alone(loaded, Queue::transfer));
  EXPECT_FALSE(must(unrelated.poll()));
  EXPECT_EQ(words_in(sink_.slice(100, 4)), Words{1});
}

TEST_F(Queues, WorkWaitsOnlyForTheUploadsThatItUses) {
  load(weights_.slice(0, 128), 2);
  const Fence second_layer = load(weights_.slice(128, 64), 3);
  EXPECT_TRUE(finishes_alone(copy(weights_.slice(192), sink_.slice(192)), Queue::main));

  const Fence user = copy(weights_.slice(0, 128), sink_.slice(0, 128));
  EXPECT_FALSE(finishes_alone(user, Queue::main));
  fake_.step(Queue::transfer);
  EXPECT_TRUE(finishes_alone(user, Queue::main));
  EXPECT_FALSE(must(second_layer.poll()));
  EXPECT_EQ(words_in(sink_.slice(0, 128)), Words(32, 2));
}

TEST_F(Queues, AReplayWaitsForUploadsToItsFixedBuffersSlotsAndGroups) {
  const Kernel measure = kernel("measure");
  Graph graph;
  const Slot slot = graph.slot("slot", 64);
  graph.copy(weights_.slice(0, 64), sink_.slice(0, 64));
  graph.copy(slot, sink_.slice(64, 64));
  graph.dispatch(measure,
                 {.bind_group = must(device_.create_bind_group(
                      {.kernel = measure, .bind = {weights_.slice(128, 64), sink_.slice(128)}}))});
  const Program program = must(device_.compile(graph));
  for (const std::uint64_t offset : {0, 64, 128, 192}) {
    load(weights_.slice(offset + 60, 4), 2);
    const Fence replayed = must(device_.submit(program, {{slot, weights_.slice(64, 64)}}));
    EXPECT_EQ(finishes_alone(replayed, Queue::main), offset == 192) << offset;
    settle();

    must(device_.submit(program, {{slot, weights_.slice(64, 64)}}));
    EXPECT_EQ(finishes_alone(load(weights_.slice(offset, 4), 3), Queue::transfer), offset == 192)
        << offset;
    settle();
  }
}

TEST_F(Queues, ReadersDoNotWaitForEachOther) {
  copy(weights_.slice(0, 128), sink_.slice(0, 128));
  EXPECT_TRUE(finishes_alone(copy(weights_.slice(0, 128), sink_.slice(128), Queue::transfer),
                             Queue::transfer));
}

TEST_F(Queues, AKernelThatMayTouchAnythingIsOrderedAgainstEveryUpload) {
  const AddressPush push{must(weights_.address()), 1, 1};
  Graph graph;
  graph.dispatch(kernel("advance_at"), {.push = bytes_of(push)});
  load(weights_, 2);
  const Fence dispatched = must(device_.submit(graph));
  const Fence later = load(weights_, 3);
  EXPECT_FALSE(finishes_alone(dispatched, Queue::main));
  EXPECT_FALSE(finishes_alone(later, Queue::transfer));
  EXPECT_TRUE(finishes_alone(dispatched, Queue::main));
  EXPECT_TRUE(finishes_alone(later, Queue::transfer));
}

TEST_F(Queues, AKernelThatMayTouchAnythingIsRefusedWhileAnythingIsMapped) {
  const AddressPush push{must(weights_.address()), 1, 1};
  Graph graph;
  graph.dispatch(kernel("advance_at"), {.push = bytes_of(push)});
  const Mapping mapping = must(weights_.map());
  EXPECT_ERROR(device_.submit(graph), in_use, "weights");
}

TEST_F(Queues, ANewBufferLoadsInTheBackgroundWhileTheMainQueueIsBusy) {
  const Fence busy = fill(sink_, 1);
  const Buffer layer = zeroed("layer", 1024);
  EXPECT_TRUE(finishes_alone(load(layer.slice(0, 512), 7), Queue::transfer));
  EXPECT_FALSE(must(busy.poll()));
  Words expected(128, 7);
  expected.resize(256);
  EXPECT_EQ(words_in(layer), expected);
}

TEST_F(Queues, ANewBufferIsUsableWhileTheTransferQueueIsBusy) {
  const Fence loading = load(weights_, 2);
  const Buffer frame = must(device_.create_buffer({.size = 256, .data = bytes_of(5U)}));
  EXPECT_TRUE(finishes_alone(copy(frame, sink_), Queue::main));
  EXPECT_FALSE(must(loading.poll()));
}

TEST_F(Queues, AreOneWithoutTheCapability) {
  weights_ = sink_ = {};
  reopen({.disable = {std::string(capability::transfer_queue)}});
  const Buffer buffer = zeroed("buffer", 16);
  EXPECT_TRUE(finishes_alone(load(buffer, 3), Queue::main));
  EXPECT_EQ(words_in(buffer), Words(4, 3));
}

TEST_F(Queues, AFenceIsDoneOnlyWhenItsWorkIs) {
  const Fence first = fill(sink_, 1);
  const Fence second = fill(sink_, 2);
  fill(sink_, 3);
  EXPECT_FALSE(must(first.poll()));
  EXPECT_EQ(take_count("wait"), 0) << "neither dropping a fence nor polling may block";
  EXPECT_ERROR(first.wait(5ms), timeout);
  EXPECT_ERROR(first.wait(-5ms), timeout);
  fake_.step(Queue::main);
  EXPECT_TRUE(must(first.poll()));
  EXPECT_FALSE(must(second.poll()));
  EXPECT_OK(second.wait());
  EXPECT_EQ(fake_.pending(Queue::main), 1U);
}

TEST_F(Queues, WaitIdleFinishesBoth) {
  fill(sink_, 1);
  load(weights_, 2);
  must(device_.wait_idle());
  EXPECT_EQ(fake_.pending(Queue::main) + fake_.pending(Queue::transfer), 0U);
}

TEST_F(Queues, SubmittingBlocksOnlyAt256Unfinished) {
  Graph graph;
  graph.fill(sink_, 1);
  const Program program = must(device_.compile(graph));
  for (int i = 0; i < 256; ++i) must(i % 2 ? device_.submit(program) : device_.submit(graph));
  EXPECT_EQ(take_count("wait"), 0);
  must(device_.submit(program));
  must(device_.submit(graph));
  EXPECT_EQ(fake_.pending(Queue::main), 256U);
}

TEST_F(Queues, MapWaitsForWritersAndForReadersOnlyIfTheHostWrites) {
  fill(weights_.slice(0, 100), 2);
  copy(weights_.slice(100, 100), sink_.slice(0, 100), Queue::transfer);
  const auto map = [&](std::uint64_t offset, Access access) {
    return weights_.map({.offset = offset, .size = 4, .access = access, .timeout = 1ms});
  };
  EXPECT_ERROR(map(96, Access::read), timeout, "weights");
  EXPECT_ERROR(map(196, Access::write), timeout, "weights");
  EXPECT_OK(map(100, Access::read));
  EXPECT_OK(map(200, Access::read_write));

  // A map that timed out has claimed nothing.
  fill(weights_.slice(0, 100), 3);
  const Fence later = fill(sink_.slice(200), 1);
  EXPECT_SAME(must(weights_.map({.size = 100})).bytes(), Words(25, 3));
  EXPECT_FALSE(must(later.poll()));
  EXPECT_EQ(fake_.pending(Queue::transfer), 1U);
}

TEST_F(Queues, MappingIdleBytesMakesNoBackendCall) {
  must(fill(weights_, 1).wait());
  fill(weights_.slice(128), 2);
  fake_.take_calls();
  EXPECT_OK(weights_.map({.size = 128}));
  EXPECT_TRUE(fake_.take_calls().empty());
}

TEST_F(Queues, ABlockedThreadHoldsUpNoOther) {
  const std::vector<std::function<void()>> blockers{
      [&] { must(fill(weights_, 2).wait()); }, [&] { must(device_.wait_idle()); },
      [&] { must(weights_.map()); }, [&] { words_in(weights_); },
      [&] {
        for (int i = 0; i < 256; ++i) fill(weights_, 2);
      }};
  for (const auto& blocker : blockers) {
    fill(weights_, 1);
    fake_.hold();
    auto blocked = std::async(std::launch::async, blocker);
    fake_.await_blocked_thread();
    EXPECT_TRUE(finishes_alone(load(sink_, 1), Queue::transfer));
    EXPECT_OK(zeroed("other", 16, Intent::upload).map());
    EXPECT_GT(device_.counters().submissions, 0U);
    fake_.release();
    blocked.get();
    settle();
  }
}

TEST_F(Queues, AProgramBlockedOnOneQueueIsFreeForOtherThreads) {
  Graph graph;
  graph.copy(weights_, graph.transient("scratch", 256));
  const Program program = must(device_.compile(graph));
  for (int i = 0; i < 256; ++i) must(device_.submit(program));
  fake_.hold();
  auto blocked = std::async(std::launch::async, [&] { return device_.submit(program); });
  fake_.await_blocked_thread();
  auto other = std::async(std::launch::async,
                          [&] { return device_.submit(program, {}, {.queue = Queue::transfer}); });
  // The limit only turns a deadlock into a failure.
  EXPECT_EQ(other.wait_for(20s), std::future_status::ready);
  fake_.release();
  EXPECT_OK(blocked.get());
  EXPECT_OK(other.get());
}

TEST_F(Queues, NoWorkSlipsInWhileMapIsWaiting) {
  fill(weights_, 2);
  Result<Fence> rival;
  fake_.before("wait", [&] {
    Graph graph;
    graph.fill(weights_, 3);
    rival = device_.submit(graph);
  });
  const Mapping mapping = must(weights_.map());
  // Nothing was mapped yet, so the rival ran, and the map has waited for it as well.
  EXPECT_OK(rival);
  EXPECT_SAME(mapping.bytes(), Words(64, 3));
  EXPECT_EQ(fake_.pending(Queue::main), 0U);
}

}  // namespace
}  // namespace halyard::test
