#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Graphs);
HALYARD_CONFORMANCE_SUITE(Transients);

TEST_P(Graphs, ThatAreEmptyDoNothing) {
  const Graph graph;
  EXPECT_OK(graph.validate());
  run(graph);
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(program.counters().dispatches + program.counters().barriers, 0U);
}

TEST_P(Graphs, OrderReadsAndWritesOfTheSameBytes) {
  const Words start = random_words(4096, 1);
  const Buffer state = holding("state", start);
  const Buffer before = zeroed("before", state.size());
  const Buffer after = zeroed("after", state.size());
  Graph graph;
  combine(graph, state, state, before, 1);
  graph.fill(state, 7);
  graph.fill(state.slice(0, 4), 8);
  advance(graph, state, 2);
  graph.copy(state, after);
  run(graph);
  Words expected(4096, 23);
  expected[0] = 26;
  EXPECT_SAME(words_in(before), combined(start, start, 4096, 1));
  EXPECT_SAME(words_in(after), expected);
}

TEST_P(Graphs, ReportTheFirstMistakeWithItsIndexAndLabel) {
  const Buffer buffer = zeroed("buffer", 100);
  Graph graph;
  for (int i = 0; i < 6; ++i) graph.fill(buffer, 1);
  graph.dispatch(kernel("idle"), {.groups = {0}});
  graph.fill(buffer.slice(0, 200), 2, {.label = std::string("the culprit, with a long name")});
  graph.copy(buffer, buffer, {.label = "a later one"});
  EXPECT_ERROR(verdict_on(graph), out_of_range, "command 7", "the culprit, with a long name");
  EXPECT_EQ(words_in(buffer), Words(25));

  graph.clear();
  EXPECT_OK(graph.validate());
  graph.fill(buffer, 3);
  run(graph);
  EXPECT_EQ(words_in(buffer), Words(25, 3));
}

TEST_P(Graphs, RefuseRangesOfAnotherGraphOrFromBeforeClear) {
  Graph other;
  Graph graph;
  const Range stale = graph.transient("stale", 16);
  for (const Range& foreign :
       {stale, other.transient("theirs", 16), Range(other.slot("too", 16))}) {
    graph.clear();
    graph.transient("mine", 16);
    graph.fill(foreign, 1, {.label = "borrower"});
    EXPECT_ERROR(verdict_on(graph), invalid_argument, "borrower", "graph");
  }
}

TEST_P(Graphs, RefuseObjectsOfAnotherDevice) {
  const Device other = must(open());
  const Buffer theirs = must(other.create_buffer({.label = "theirs", .size = 16}));
  const Buffer ours = zeroed("ours", 16);
  const Kernel count = kernel("count_invocations");
  Graph graph;
  graph.dispatch(count, {.bind = {theirs}});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "theirs", "device");

  graph.clear();
  graph.fill(theirs, 1);
  EXPECT_ERROR(device_.compile(graph), invalid_argument, "device");
  EXPECT_ERROR(device_.submit(graph), invalid_argument, "device");
  EXPECT_ERROR(device_.submit(must(other.compile(graph))), invalid_argument, "device");
  EXPECT_ERROR(device_.upload(theirs, bytes_of(1U)), invalid_argument, "theirs", "device");
  EXPECT_ERROR(other.create_bind_group({.kernel = count, .bind = {theirs}}), invalid_argument,
               "device");

  graph.clear();
  const Slot slot = graph.slot("slot", 16);
  graph.copy(slot, ours);
  EXPECT_ERROR(device_.submit(graph, {{slot, theirs}}), invalid_argument, "theirs", "device");

  graph.clear();
  graph.fill(theirs, 5);
  EXPECT_OK(other.submit(graph)) << "a cleared graph belongs to no device";
}

TEST_P(Graphs, CopyTheirDataWhenItIsGiven) {
  const Buffer state = zeroed("state", 16);
  const Buffer odd = zeroed("odd", 3);
  Graph graph;
  Words terms{1, 2, 3, 4};
  graph.copy(graph.data(bytes_of(Octets{7, 8, 9})), odd);
  graph.dispatch(kernel("add_terms"), {.bind = {graph.data(bytes_of(terms)), state}});
  terms.assign(4, 0);
  must(device_.submit(graph));
  const Program program = must(device_.compile(graph));
  graph.clear();
  graph.copy(graph.data(bytes_of(Words(64, 99))), zeroed("sink", 256));
  must(device_.submit(graph));
  run(program);
  EXPECT_EQ(words_in(state), (Words{6, 12, 18, 24}));
  EXPECT_EQ(octets_in(odd), (Octets{7, 8, 9}));
}

TEST_P(Graphs, KeepEachFramesDataApartAsTheRingWraps) {
  reopen({.staging_size = 4096});
  const Buffer sum = zeroed("sum", 8192);
  Words expected(2048);
  Graph graph;
  for (std::uint32_t frame = 0; frame < 40; ++frame) {
    // Every tenth frame's data is larger than the ring.
    const Words words = random_words(frame % 10 == 9 ? 2048 : 1 + frame * 37 % 500, frame);
    graph.clear();
    combine(graph, sum, graph.data(bytes_of(words)), sum, frame);
    must(device_.submit(graph));
    expected = combined(expected, words, 2048, frame);
  }
  EXPECT_SAME(words_in(sum), expected);
}

TEST_P(Graphs, RefuseToWriteTheirData) {
  Graph graph;
  graph.fill(graph.data(bytes_of(1U)), 0, {.label = "scribble"});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "scribble", "read-only");
  graph.clear();
  advance(graph, graph.data(bytes_of(1U)), 0);
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "advance", "read-only");
}

TEST_P(Transients, ShareMemoryOutsideTheirLives) {
  constexpr std::uint64_t kSize = 1 << 18;
  Words expected = random_words(kSize / 4, 1);
  const Buffer buffer = holding("ends", expected);
  Graph graph;
  graph.transient("never used", 100 * kSize);
  Range last = buffer;
  for (std::uint32_t i = 0; i < 12; ++i) {
    const Range next = graph.transient("link", kSize);
    combine(graph, last, last, next, i);
    expected = combined(expected, expected, expected.size(), i);
    last = next;
  }
  graph.copy(last, buffer);
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_SAME(words_in(buffer), expected);
  EXPECT_GE(program.counters().transient_bytes, 2 * kSize);
  EXPECT_LT(program.counters().transient_bytes, 3 * kSize);
}

TEST_P(Transients, OfSubmissionsInFlightDoNotDisturbEachOther) {
  Graph graph;
  const Slot state = graph.slot("state", 1 << 16);
  const Range scratch = graph.transient("scratch", state.size());
  graph.copy(state, scratch);
  advance(graph, scratch, 1);
  graph.copy(scratch, state);
  const Program program = must(device_.compile(graph));
  std::vector<Buffer> buffers(8);
  for (std::uint32_t i = 0; i < 8; ++i) buffers[i] = holding("state", Words(1 << 14, i));
  for (const Buffer& buffer : buffers) {
    must(device_.submit(program, {{state, buffer}}));
    must(device_.submit(graph, {{state, buffer}}));
  }
  for (std::uint32_t i = 0; i < 8; ++i)
    EXPECT_SAME(words_in(buffers[i]), Words(1 << 14, 9 * i + 4));
}

TEST_P(Transients, MayGrowFromOneSubmissionToTheNext) {
  const Buffer ends = zeroed("ends", 24);
  Graph graph;
  for (std::uint32_t i = 0; i < 6; ++i) {
    graph.clear();
    const Range scratch = graph.transient("scratch", 64ULL << (3 * i));
    graph.fill(scratch, i + 1);
    graph.copy(scratch.slice(scratch.size() - 4), ends.slice(4ULL * i, 4));
    must(device_.submit(graph));
  }
  EXPECT_EQ(words_in(ends), (Words{1, 2, 3, 4, 5, 6}));
}

TEST_P(Transients, LargerThanAnyBufferAreRefused) {
  const std::uint64_t limit = limits().max_buffer_size;
  for (const std::uint64_t size : {limit + 1, kRest - 1}) {
    Graph graph;
    graph.fill(graph.transient("vast", size).slice(0, 4), 0);
    EXPECT_ERROR(device_.compile(graph), limit_exceeded, "vast", size, limit);
    EXPECT_ERROR(device_.submit(graph), limit_exceeded, "vast", size, limit);
  }
}

}  // namespace
}  // namespace halyard::test
