#include <functional>
#include <future>

#include "conformance/conformance.hpp"
#include "support/trial.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Threads);

constexpr std::uint32_t kThreads = 4;

void on_each_thread(const std::function<void(std::uint32_t)>& work) {
  std::vector<std::future<void>> threads;
  threads.reserve(kThreads);
  for (std::uint32_t i = 0; i < kThreads; ++i)
    threads.push_back(std::async(std::launch::async, work, i));
  for (auto& thread : threads) thread.get();
}

TEST_P(Threads, MakeUseAndDropTheirOwnObjectsAtOnce) {
  reopen({.staging_size = 8192});
  on_each_thread([&](std::uint32_t thread) {
    Trial trial(device_, /*alone=*/false);
    for (std::uint32_t round = 0; round < 3; ++round) {
      trial.start(10 * thread + round);
      trial.add_piece(true, 10);
      trial.add_piece(false, 5);
      for (int i = 0; i < 20; ++i) trial.do_something();
      trial.check();
      EXPECT_OK(device_.memory());
    }
  });
}

TEST_P(Threads, ShareAProgramWithTheirOwnSlotBuffers) {
  Graph graph;
  const Slot slot = graph.slot("state", 1024);
  const Range scratch = graph.transient("scratch", 1024);
  combine(graph, slot, slot, scratch, 1);
  graph.copy(scratch, slot);
  // Fewer recordings than threads, so that they take them from each other.
  const Program program = must(device_.compile(graph, {.max_recordings = 2}));
  on_each_thread([&](std::uint32_t thread) {
    Words expected = random_words(256, thread);
    const Buffer state = holding("state", expected);
    for (int i = 0; i < 30; ++i) {
      const Fence fence = must(device_.submit(program, {{slot, state}}));
      if (i % 4 == 0) must(fence.wait());
      expected = combined(expected, expected, 256, 1);
    }
    EXPECT_SAME(words_in(state), expected);
  });
  EXPECT_EQ(program.counters().submissions, 30 * kThreads);
}

TEST_P(Threads, LoseNoUpdateToOneBuffer) {
  const Buffer state = zeroed("state", 1024);
  const Kernel step = kernel("advance");
  on_each_thread([&](std::uint32_t) {
    Graph graph;
    graph.dispatch(step, {.groups = groups_over(state), .bind = {state}, .push = bytes_of(1U)});
    for (int i = 0; i < 25; ++i) must(device_.submit(graph));
    must(device_.wait_idle());
  });
  Words expected(256);
  for (std::uint32_t i = 0; i < 25 * kThreads; ++i) expected = advanced(expected, 1);
  EXPECT_SAME(words_in(state), expected);
}

TEST_P(Threads, TransferPartsOfOneBuffer) {
  reopen({.staging_size = 4096});
  constexpr std::uint64_t kPart = 30'001;
  const Buffer buffer = zeroed("parts", kThreads * kPart);
  on_each_thread([&](std::uint32_t thread) {
    const Range part = buffer.slice(thread * kPart, kPart);
    const Octets bytes = random_octets(kPart, thread);
    must(device_.upload(part, bytes_of(bytes),
                        {.queue = thread % 2 ? Queue::main : Queue::transfer}));
    EXPECT_SAME(octets_in(part), bytes);
  });
}

}  // namespace
}  // namespace halyard::test
