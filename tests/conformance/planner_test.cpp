#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Planning);

constexpr std::array kLayouts{Layouts::planned, Layouts::canonical, Layouts::per_signature};

TEST_P(Planning, RangesAtVaryingOffsetsKeepTheirExactLength) {
  const Kernel measure = kernel("measure");
  const std::uint64_t step = alignment();
  const Buffer arena = zeroed("arena", 16 * step);
  for (const Layouts layouts : kLayouts) {
    const Buffer reports = zeroed("reports", 12 * step);
    Graph graph;
    for (std::uint64_t i = 0; i < 12; ++i) {
      graph.dispatch(
          measure, {.bind = {arena.slice(i * step, i < 6 ? 12 : 40), reports.slice(i * step, 4)}});
    }
    run(must(device_.compile(graph, {.layouts = layouts})));
    const Words words = words_in(reports);
    for (std::uint64_t i = 0; i < 12; ++i) EXPECT_EQ(words[i * step / 4], i < 6 ? 3U : 10U) << i;
  }
}

TEST_P(Planning, UniformsAndBindGroupsGiveTheSameResultsInEveryLayout) {
  const Kernel add_terms = kernel("add_terms");
  const std::uint32_t step = alignment() / 4;
  const Words table = random_words(std::size_t{8} * step, 1);
  const Buffer terms = holding("terms", table);
  for (const Layouts layouts : kLayouts) {
    Words expected = random_words(64, 2);
    const Buffer state = holding("state", expected);
    Graph graph;
    for (std::size_t i = 0; i < 8; ++i) {
      const Range part = terms.slice(4 * i * step, 16);
      if (i % 2 == 0) {
        graph.dispatch(add_terms, {.bind = {part, state}});
      } else {
        const auto group = device_.create_bind_group({.kernel = add_terms, .bind = {part, state}});
        graph.dispatch(add_terms, {.bind_group = must(group)});
      }
      expected = with_terms(expected, part_of(table, i * step, 4));
    }
    run(must(device_.compile(graph, {.layouts = layouts})));
    EXPECT_EQ(words_in(state), expected);
  }
}

TEST_P(Planning, ProgramsWhosePlansAgreeShareTheirLayoutAndPipelines) {
  const auto compile = [&](std::uint64_t steps) {
    const Buffer arena = zeroed("arena", steps * alignment());
    Graph graph;
    for (std::uint64_t i = 0; i < steps; ++i) advance(graph, arena.slice(i * alignment(), 16), 1);
    return must(device_.compile(graph));
  };
  const Program first = compile(10);
  const Counters before = device_.counters();
  const Program second = compile(30);
  EXPECT_EQ(device_.counters().pipeline_layouts, before.pipeline_layouts);
  EXPECT_EQ(device_.counters().native_pipelines, before.native_pipelines);
  EXPECT_LE(second.counters().descriptor_sets, 1U);
}

TEST_P(Planning, NeverSeenBuffersNeedNoRecordingWhereTheyAreRebindable) {
  Graph graph;
  const Slot x = graph.slot("x", 64);
  const Slot y = graph.slot("y", 64);
  const Slot copied = graph.slot("copied", 64);
  const Range hidden = graph.transient("hidden", 64);
  combine(graph, x, x, hidden, 1);
  advance(graph, hidden, 2);
  combine(graph, hidden, x, y, 3);
  graph.copy(hidden, copied);
  const Program program = must(device_.compile(graph));
  const std::vector<Explanation::Slot> slots = must(device_.explain(graph)).used_slots;

  // A slot that cannot be rebound is in the way only when it moves.
  Buffer copy = zeroed("copy", 64);
  for (std::uint32_t round = 0; round < 20; ++round) {
    if (round == 10) copy = zeroed("other copy", 64);
    const Words input = random_words(16, round);
    const Buffer output = zeroed("output", 64 + alignment());
    const Range result = output.slice(std::uint64_t{round % 2} * alignment(), 64);
    run(program, {{x, holding("input", input)}, {y, result}, {copied, copy}});
    const Words middle = advanced(combined(input, input, 16, 1), 2);
    EXPECT_EQ(words_in(result), combined(middle, input, 16, 3));
    EXPECT_EQ(words_in(copy), middle);
  }
  const Counters counters = program.counters();
  const bool rebinds = slots.at(0).rebindable && slots.at(1).rebindable;
  const std::uint64_t when_rebound = slots.at(2).rebindable ? 1 : 2;
  EXPECT_EQ(counters.recordings, rebinds ? when_rebound : 20);
  EXPECT_EQ(counters.recordings + counters.rebinds, 20U);
}

TEST_P(Planning, ExplainsOnlyTheUsersCommandsWhereManyWaitForMany) {
  constexpr std::uint64_t kMany = 40;
  const Buffer parts = zeroed("parts", 4 * kMany);
  Graph graph;
  for (std::uint64_t i = 0; i < kMany; ++i) graph.fill(parts.slice(4 * i, 4), 1);
  for (std::uint64_t i = 0; i < kMany; ++i) graph.copy(parts, zeroed("copy", 4 * kMany));
  const Explanation plan = must(device_.explain(graph));
  ASSERT_EQ(plan.levels.size(), 2U);
  EXPECT_EQ(plan.levels[1].commands.size(), kMany);
  EXPECT_TRUE(plan.levels[1].barrier);
  for (const Explanation::Dependency& it : plan.dependencies) {
    EXPECT_TRUE(it.earlier < kMany && it.later >= kMany && it.later < 2 * kMany);
  }
}

TEST_P(Planning, IsExplainedWithTheReasonForEachBarrier) {
  const Buffer state = zeroed("state", 64);
  Graph graph;
  const Slot out = graph.slot("out", 16);
  graph.dispatch(kernel("idle"), {.groups = {0}});
  advance(graph, state, 1);
  graph.copy(state.slice(8, 16), out);
  graph.fill(state.slice(0, 12), 0);
  const Counters before = device_.counters();
  const Explanation plan = must(device_.explain(graph));
  EXPECT_EQ(device_.counters().allocations, before.allocations);

  const auto told = [&](std::size_t level) {
    const Explanation::Dependency why =
        plan.levels.at(level).barrier.value_or(Explanation::Dependency{});
    return std::tuple(why.earlier, why.later, why.hazard, why.memory, why.offset, why.size);
  };
  ASSERT_EQ(plan.levels.size(), 3U);
  EXPECT_EQ(plan.levels[0].commands, Words{1});
  EXPECT_FALSE(plan.levels[0].barrier);
  const std::string memory = "buffer \"state\"";
  EXPECT_EQ(told(1), std::tuple(1U, 2U, Explanation::Hazard::read_after_write, memory, 8U, 16U));
  EXPECT_EQ(told(2), std::tuple(2U, 3U, Explanation::Hazard::write_after_read, memory, 8U, 4U));

  EXPECT_TRUE(must(device_.explain({})).levels.empty());
  graph.fill(state.slice(60, 8), 0);
  EXPECT_ERROR(device_.explain(graph), out_of_range, "command 4");
}

}  // namespace
}  // namespace halyard::test
