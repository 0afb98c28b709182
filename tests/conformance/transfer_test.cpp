#include <algorithm>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Uploads);
HALYARD_CONFORMANCE_SUITE(Transfers);

TEST_P(Uploads, WriteExactlyTheirBytesAtAnyOffset) {
  Octets expected = random_octets(300, 0);
  const Buffer buffer = holding("target", expected);
  for (const Queue queue : {Queue::main, Queue::transfer}) {
    for (const std::uint32_t offset : {0, 1, 2, 3, 4, 35}) {
      for (const std::uint32_t size : {1, 2, 3, 4, 5, 257}) {
        const Octets bytes = random_octets(size, offset + size + expected[0]);
        must(device_.upload(buffer.slice(offset), bytes_of(bytes), {.queue = queue}));
        overwrite(expected, offset, bytes);
        EXPECT_SAME(octets_in(buffer), expected) << size << " bytes at " << offset;

        Octets back(size);
        must(device_.read(buffer.slice(offset), writable_bytes_of(back), {.queue = queue}));
        EXPECT_SAME(back, bytes) << size << " bytes at " << offset;
      }
    }
  }
}

TEST_P(Uploads, AndReadsMayBeFarLargerThanStaging) {
  reopen({.staging_size = 5000});
  Octets expected = random_octets(100'003, 1);
  const Buffer buffer = holding("large", expected);
  EXPECT_SAME(octets_in(buffer), expected);
  for (const Queue queue : {Queue::main, Queue::transfer}) {
    const Octets bytes = random_octets(90'001, 2 + static_cast<std::uint32_t>(queue));
    must(device_.upload(buffer.slice(7), bytes_of(bytes), {.queue = queue}));
    overwrite(expected, 7, bytes);
    Octets back(expected.size() - 1);
    must(device_.read(buffer.slice(1), writable_bytes_of(back), {.queue = queue}));
    EXPECT_SAME(back, part_of(expected, 1, back.size()));
  }
}

TEST_P(Uploads, LetTheHostOverwriteItsSourceAtOnce) {
  reopen({.staging_size = 1 << 16});
  for (const Queue queue : {Queue::main, Queue::transfer}) {
    for (const std::size_t size : {64, 300'000}) {
      const Buffer buffer = zeroed("target", size);
      Octets source = random_octets(size, 1);
      must(device_.upload(buffer, bytes_of(source), {.queue = queue}));
      std::ranges::fill(source, 0);
      EXPECT_SAME(octets_in(buffer), random_octets(size, 1));
    }
  }
}

TEST_P(Uploads, TakeTheirTurnAmongSubmissions) {
  for (const Intent intent : {Intent::device, Intent::upload}) {
    for (const Queue queue : {Queue::main, Queue::transfer}) {
      const Buffer weights = zeroed("weights", 1 << 16, intent);
      const Buffer sum = zeroed("sum", weights.size());
      Graph graph;
      combine(graph, sum, weights, sum, 1);
      const Program program = must(device_.compile(graph));
      Words expected(sum.size() / 4);
      for (std::uint32_t round = 0; round < 6; ++round) {
        const Words words = random_words(expected.size(), round);
        must(device_.upload(weights, bytes_of(words), {.queue = queue}));
        must(device_.submit(program));
        expected = combined(expected, words, expected.size(), 1);
      }
      EXPECT_SAME(words_in(sum), expected);
    }
  }
}

TEST_P(Uploads, InTheBackgroundFillOneHalfOfABufferWhileKernelsUseTheOther) {
  reopen({.staging_size = 1 << 14});
  constexpr std::size_t kHalf = 1 << 16;
  const Buffer buffer = zeroed("halves", 2 * kHalf);
  Graph graph;
  advance(graph, buffer.slice(0, kHalf), 1);
  const Program program = must(device_.compile(graph));
  const Octets weights = random_octets(kHalf, 1);
  must(device_.submit(program));
  const Fence loaded =
      must(device_.upload(buffer.slice(kHalf), bytes_of(weights), {.queue = Queue::transfer}));
  must(device_.submit(program));
  must(loaded.wait());
  EXPECT_SAME(octets_in(buffer.slice(kHalf)), weights);
  EXPECT_SAME(words_in(buffer.slice(0, kHalf)), Words(kHalf / 4, 4));
}

TEST_P(Uploads, AndReadsOfNothingDoNothing) {
  const Buffer buffer = holding("target", Words{9});
  EXPECT_OK(must(device_.upload(buffer, {})).wait());
  EXPECT_OK(device_.read(buffer, {}));
  EXPECT_EQ(words_in(buffer), Words{9});
}

TEST_P(Uploads, AndReadsMustFitABuffersRange) {
  const Buffer buffer = zeroed("small", 100);
  Octets bytes(60, 1);
  EXPECT_ERROR(device_.upload(buffer.slice(0, 50), bytes_of(bytes)), out_of_range, "small", 60, 50);
  EXPECT_ERROR(device_.read(buffer.slice(70), writable_bytes_of(bytes)), out_of_range, "small", 60,
               30);
  EXPECT_ERROR(device_.upload(buffer.slice(50, 60), bytes_of(bytes)), out_of_range, "small", 100);
  Graph graph;
  EXPECT_ERROR(device_.upload(graph.transient("scratch", 60), bytes_of(bytes)), invalid_argument);
  EXPECT_ERROR(device_.read(graph.slot("input", 60), writable_bytes_of(bytes)), invalid_argument);
  EXPECT_SAME(octets_in(buffer), Octets(100));
}

TEST_P(Transfers, TouchExactlyTheirBytesAtAnyOffsetAndSize) {
  constexpr std::uint32_t kCell = 48;
  constexpr std::uint32_t kPattern = 0x44332211;
  const Octets source = random_octets(kCell, 1);
  const Buffer from = holding("from", source);
  for (const Queue queue : {Queue::main, Queue::transfer}) {
    Octets expected = random_octets(std::size_t{100} * kCell, 2);
    const Buffer to = holding("to", expected);
    Graph graph;
    std::uint32_t cell = 0;
    for (const std::uint32_t offset : {0, 1, 2, 3, 4}) {
      for (const std::uint32_t size : {1, 2, 3, 4, 5, 6, 7, 8, 9, 38}) {
        graph.fill(to.slice(cell + offset, size), kPattern);
        overwrite(expected, cell + offset, repeated(kPattern, size));
        cell += kCell;
        graph.copy(from.slice(size % 5, size), to.slice(cell + offset, size));
        overwrite(expected, cell + offset, part_of(source, size % 5, size));
        cell += kCell;
      }
    }
    must(device_.submit(graph, {}, {.queue = queue}));
    EXPECT_SAME(octets_in(to), expected);
  }
}

TEST_P(Transfers, ToNeighbouringBytesOfOneWordNeedNoBarrier) {
  const Buffer buffer = zeroed("bytes", 7);
  Graph graph;
  for (std::uint32_t i = 0; i < 7; ++i) graph.fill(buffer.slice(i, 1), 0xFFFFFF01 + i);
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(octets_in(buffer), (Octets{1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(program.counters().barriers, 0U);
}

TEST_P(Transfers, StartAFillsPatternAtTheRangeWhereverItsSlotIs) {
  Graph graph;
  const Slot slot = graph.slot("slot", 14);
  graph.fill(slot.slice(1), 0x04030201);
  const Program program = must(device_.compile(graph));
  for (std::uint32_t offset = 0; offset < 4; ++offset) {
    const Buffer buffer = zeroed("target", 20);
    run(program, {{slot, buffer.slice(offset, 14)}});
    Octets expected(20);
    overwrite(expected, offset + 1, repeated(0x04030201, 13));
    EXPECT_SAME(octets_in(buffer), expected) << "at " << offset;
  }
}

TEST_P(Transfers, RefuseACopyBetweenUnequalOrOverlappingRanges) {
  const Buffer buffer = zeroed("buffer", 100);
  Graph graph;
  graph.copy(buffer.slice(0, 30), buffer.slice(50, 40), {.label = "uneven"});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "uneven", 30, 40);
  graph.clear();
  graph.copy(buffer.slice(0, 30), buffer.slice(29, 30), {.label = "shift"});
  EXPECT_ERROR(verdict_on(graph), overlap, "shift", "buffer");
  graph.clear();
  const Range scratch = graph.transient("scratch", 100);
  graph.copy(scratch.slice(29, 30), scratch.slice(0, 30));
  EXPECT_ERROR(verdict_on(graph), overlap, "scratch");
}

TEST_P(Transfers, AreAllThatTheTransferQueueTakes) {
  const Buffer state = zeroed("state", 16);
  Graph graph;
  advance(graph, state, 1);
  EXPECT_ERROR(device_.submit(graph, {}, {.queue = Queue::transfer}), invalid_argument, "transfer");
  EXPECT_ERROR(device_.submit(must(device_.compile(graph)), {}, {.queue = Queue::transfer}),
               invalid_argument, "transfer");
  EXPECT_EQ(words_in(state), Words(4));
}

}  // namespace
}  // namespace halyard::test
