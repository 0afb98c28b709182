#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Counting);

/// Gives what one submission of the graph adds to a counter. It uses the canonical layouts.
auto counts_of(const Device& device, const Graph& graph) {
  const Counters before = device.counters();
  must(must(device.submit(graph)).wait());
  return [before, after = device.counters()](std::uint64_t Counters::* counter) {
    return after.*counter - before.*counter;
  };
}

TEST_P(Counting, IndependentChainsShareTheirBarriersUnlessReorderIsOff) {
  constexpr std::uint32_t kChains = 8;
  constexpr std::uint32_t kLength = 5;
  const auto barriers = [&] {
    // One buffer, so that only byte ranges tell the chains apart.
    const Buffer buffer = zeroed("chains", 256ULL * kChains);
    Graph graph;
    for (std::uint32_t i = 0; i < kChains * kLength; ++i)
      advance(graph, buffer.slice(i / kLength * 256ULL, 256), 1);
    const Program program = must(device_.compile(graph));
    run(program);
    EXPECT_EQ(words_in(buffer), Words(64ULL * kChains, 121));
    EXPECT_EQ(program.counters().dispatches, kChains * kLength);

    const std::uint64_t before = device_.counters().barriers;
    run(graph);
    EXPECT_EQ(device_.counters().barriers - before, program.counters().barriers);
    return program.counters().barriers;
  };
  const std::uint64_t expected = barriers_between(kLength);
  EXPECT_EQ(barriers(), expected);
  reopen({.disable = {"reorder"}});
  // In the order written, the last of one chain still runs with the first of the next.
  EXPECT_EQ(barriers(), kChains * expected);
}

TEST_P(Counting, ReadersOfTheSameBytesNeedNoBarrier) {
  const Buffer weights = holding("weights", Words{1});
  Graph graph;
  for (int i = 0; i < 3; ++i) combine(graph, weights, weights, zeroed("result", 4), 0);
  graph.copy(weights, zeroed("copy", 4));
  graph.fill(zeroed("filled", 4), 0);
  graph.fill(zeroed("filled", 4), 0);
  const Counters counters = must(device_.compile(graph)).counters();
  EXPECT_EQ(counters.dispatches, 3U);
  EXPECT_EQ(counters.copies, 1U);
  EXPECT_EQ(counters.fills, 2U);
  EXPECT_EQ(counters.barriers, 0U);
}

TEST_P(Counting, NothingIsBoundOrPushedTwiceInARow) {
  SKIP_WITHOUT_SETS();
  const Buffer state = zeroed("state", 16);
  Graph graph;
  for (const std::uint32_t salt : {1, 1, 1, 2, 2, 1}) advance(graph, state, salt);
  const auto count = counts_of(device_, graph);
  EXPECT_EQ(count(&Counters::pipeline_binds), 1U);
  EXPECT_EQ(count(&Counters::set_binds), 1U);
  EXPECT_EQ(count(&Counters::push_updates), 3U);
  EXPECT_EQ(count(&Counters::descriptor_sets), 1U);
  EXPECT_EQ(count(&Counters::descriptor_writes), 1U);
}

TEST_P(Counting, EqualBindingsShareASet) {
  SKIP_WITHOUT_SETS();
  const Buffer ping = zeroed("ping", 16);
  const Buffer pong = zeroed("pong", 16);
  Graph graph;
  for (int i = 0; i < 5; ++i) {
    combine(graph, ping, ping, pong, 0);
    combine(graph, pong, pong, ping, 0);
  }
  const auto count = counts_of(device_, graph);
  EXPECT_EQ(count(&Counters::descriptor_sets), 2U);
  EXPECT_EQ(count(&Counters::set_binds), 10U);
  EXPECT_EQ(count(&Counters::pipeline_binds), 1U);
}

TEST_P(Counting, OneLayoutServesUnlikeKernelsAndSetsSurviveAChangeOfKernel) {
  SKIP_WITHOUT_SETS();
  const Buffer state = zeroed("state", 16);
  Graph graph;
  advance(graph, state, 1);
  graph.dispatch(kernel("advance_part"), {.bind = {state}, .push = bytes_of(Words{1, 2, 3})});
  graph.dispatch(kernel("add_terms"), {.bind = {holding("terms", Words{1, 2, 3, 4}), state}});
  combine(graph, state, state, state, 0);
  const auto count = counts_of(device_, graph);
  EXPECT_EQ(words_in(state), (Words{32 * 6, 32 * 32, 32 * 33, 32 * 9}));
  EXPECT_EQ(count(&Counters::pipeline_binds), 4U);
  EXPECT_EQ(count(&Counters::set_binds), 3U);
  EXPECT_EQ(device_.counters().pipeline_layouts, 1U);
  EXPECT_EQ(device_.counters().native_pipelines, 4U);
}

TEST_P(Counting, AProgramDescribesOneSubmissionAndADeviceWhatWasRecorded) {
  const Buffer first = zeroed("first", 16);
  const Buffer second = zeroed("second", 16);
  Graph graph;
  const Slot slot = graph.slot("slot", 16);
  advance(graph, slot, 1);
  advance(graph, slot, 2);
  const Program program = must(device_.compile(graph));
  EXPECT_EQ(program.counters().dispatches, 0U);
  EXPECT_GT(program.counters().planning_nanoseconds, 0U);

  for (const Buffer& buffer : {first, second, first}) run(program, {{slot, buffer}});
  const Counters before = device_.counters();
  for (const Buffer& buffer : {second, first, second}) run(program, {{slot, buffer}});
  const Counters after = device_.counters();
  EXPECT_EQ(program.counters().dispatches, 2U);
  EXPECT_EQ(program.counters().barriers, barriers_between(2));
  EXPECT_EQ(program.counters().submissions, 6U);
  EXPECT_EQ(after.submissions, before.submissions + 3);
  EXPECT_EQ(after.dispatches, 2 * program.counters().recordings);
  EXPECT_EQ(after.recordings, before.recordings);
  EXPECT_EQ(after.descriptor_writes, before.descriptor_writes);
  EXPECT_EQ(after.allocations, before.allocations);
}

TEST_P(Counting, OneShotFramesOfChangingSizeSettleToNoAllocation) {
  const Buffer state = zeroed("state", 4096);
  Graph graph;
  const auto frame = [&](std::uint32_t size) {
    graph.clear();
    const Range scratch = graph.transient("scratch", 64ULL * size);
    combine(graph, graph.data(bytes_of(Words(size, 1))), state, scratch, 0);
    for (std::uint32_t i = 0; i < size; ++i)
      combine(graph, scratch, scratch, state.slice(0, 4 + 4 * i), i);
    run(graph);
  };
  for (int i = 0; i < 4; ++i) frame(30);
  const std::uint64_t allocations = device_.counters().allocations;
  for (std::uint32_t i = 0; i < 20; ++i) frame(1 + i * 7 % 30);
  EXPECT_GT(allocations, 0U);
  EXPECT_EQ(device_.counters().allocations, allocations);
}

}  // namespace
}  // namespace halyard::test
