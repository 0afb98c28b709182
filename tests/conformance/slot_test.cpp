// Push slots and resizable slots.
#include <numeric>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(PushSlots);
HALYARD_CONFORMANCE_SUITE(ResizableSlots);
HALYARD_GRAPHICS_SUITE(DrawingSlots);

constexpr SlotDesc kResizable{.resizable = true};

TEST_P(PushSlots, GiveEachSubmissionInFlightItsOwnBytes) {
  const Buffer state = zeroed("state", 16);
  const Kernel step = kernel("advance");
  Graph graph;
  const PushSlot first = graph.push_slot("first", 4);
  const PushSlot second = graph.push_slot("second", 4);
  // Every one of these has the same bytes when it is planned.
  graph.dispatch(step, {.bind = {state}, .push_slot = first});
  graph.dispatch(step, {.bind = {state}, .push = bytes_of(0U)});
  graph.dispatch(step, {.bind = {state}, .push_slot = second});
  graph.dispatch(step, {.bind = {state}, .push_slot = first});
  const Program program = must(device_.compile(graph, {.max_recordings = 3}));

  Words expected(4);
  for (std::uint32_t turn = 0; turn < 60; ++turn) {
    const std::uint32_t a = turn + 1;
    const std::uint32_t b = turn % 3;
    const List<SlotBinding> slots{{second, bytes_of(b)}, {first, bytes_of(a)}};
    must(turn % 5 == 0 ? device_.submit(graph, slots) : device_.submit(program, slots));
    if (turn % 7 == 0) must(device_.wait_idle());
    for (const std::uint32_t salt : {a, 0U, b, a}) expected = advanced(expected, salt);
  }
  EXPECT_EQ(words_in(state), expected);
}

TEST_P(PushSlots, ReplayForBytesThatComeBackAndNeverPlanAgain) {
  const Buffer state = zeroed("state", 16);
  Graph graph;
  const PushSlot salt = graph.push_slot("salt", 4);
  graph.dispatch(kernel("advance"), {.bind = {state}, .push_slot = salt});
  const Program program = must(device_.compile(graph));
  const std::uint64_t planning = program.counters().planning_nanoseconds;
  for (std::uint32_t turn = 0; turn < 20; ++turn) run(program, {{salt, bytes_of(turn % 2)}});
  EXPECT_LE(program.counters().recordings, 2U);
  EXPECT_EQ(program.counters().planning_nanoseconds, planning);
}

TEST_P(PushSlots, LieOverTheFixedBytesAtTheirOffsetWhetherTimedOrNot) {
  Words fixed(32);
  std::iota(fixed.begin(), fixed.end(), 100);
  const Buffer report = zeroed("report", 128);
  Graph graph;
  const PushSlot pair = graph.push_slot("pair", 8);
  const Range scratch = graph.transient("read before it is written", 16);
  advance(graph, scratch, 1);
  graph.dispatch(kernel("echo_push"),
                 {.bind = {report}, .push = bytes_of(fixed), .push_slot = pair.at(20)});
  std::vector programs{must(device_.compile(graph))};
  if (device_.info().has(capability::profiling)) {
    programs.push_back(must(device_.compile(graph, {.profiler = must(device_.create_profiler())})));
  }
  std::uint32_t next = 0;
  for (const Program& program : programs) {
    for (int turn = 0; turn < 3; ++turn) {
      const Words given{++next, ++next};
      run(program, {{pair, bytes_of(given)}});
      std::ranges::copy(given, fixed.begin() + 5);
      EXPECT_EQ(words_in(report), fixed);
    }
  }
}

TEST_P(PushSlots, MistakesAreNamed) {
  const Buffer report = zeroed("report", 128);
  const Words fixed(32);
  const auto with = [&](std::uint32_t size, std::uint32_t offset, Bytes push) {
    Graph graph;
    graph.dispatch(
        kernel("echo_push"),
        {.bind = {report}, .push = push, .push_slot = graph.push_slot("late", size).at(offset)});
    return graph.validate();
  };
  EXPECT_ERROR(with(8, 124, bytes_of(fixed)), binding_mismatch, "late", 128, "offset 124");
  EXPECT_ERROR(with(8, 0, {}), binding_mismatch, "128 bytes of push constants");

  Graph graph;
  Graph other;
  const PushSlot late = graph.push_slot("late", 128);
  graph.push_slot("unused", 4);
  graph.dispatch(kernel("echo_push"), {.bind = {report}, .push_slot = late});
  other.dispatch(kernel("echo_push"), {.bind = {report}, .push_slot = late});
  EXPECT_ERROR(other.validate(), invalid_argument, "push slot", "another graph");
  const Program program = must(device_.compile(graph));
  EXPECT_ERROR(device_.submit(program), binding_mismatch, "late", "missing");
  EXPECT_ERROR(device_.submit(graph), binding_mismatch, "late", "missing");
  EXPECT_ERROR(device_.submit(program, {{late, bytes_of(1)}}), binding_mismatch, "late", 128, 4);
  EXPECT_ERROR(device_.submit(program, {{late, bytes_of(fixed)}, {late, bytes_of(fixed)}}),
               binding_mismatch, "twice");
  EXPECT_ERROR(device_.submit(program, {{other.push_slot("", 128), bytes_of(fixed)}}),
               invalid_argument, "another graph");
}

TEST_P(ResizableSlots, NeedNotBeGivenIfOnlyACommandThatDoesNothingBindsThem) {
  const Buffer report = zeroed("report", 4);
  Graph graph;
  graph.dispatch(kernel("measure"),
                 {.groups = {0}, .bind = {graph.slot("items", 4, kResizable), report}});
  graph.fill(report, 7);
  run(graph);
  EXPECT_EQ(words_in(report), Words{7});
}

TEST_P(ResizableSlots, ReachToTheEndUnlessSlicedWithASize) {
  constexpr std::uint64_t kStep = 256;
  const Buffer report = zeroed("report", 4 * kStep);
  const Buffer memory = zeroed("memory", 64 * kStep);
  Graph graph;
  const Slot slot = graph.slot("items", 2 * kStep, kResizable);
  std::uint64_t at = 0;
  for (const Range& range : {Range(slot), slot.slice(kStep), slot.slice(0, 2 * kStep),
                             slot.slice(0, 2 * kStep).slice(kStep)}) {
    graph.dispatch(kernel("measure"), {.bind = {range, report.slice(kStep * at++, 4)}});
  }
  const auto expect_lengths = [&](const auto& work) {
    for (const std::uint32_t words : {128U, 1000U, 129U, 1000U, 128U}) {
      run(work, {{slot, memory.slice(kStep, std::uint64_t{4} * words)}});
      const Words seen = words_in(report);
      EXPECT_EQ((Words{seen[0], seen[64], seen[128], seen[192]}),
                (Words{words, words - 64, 128, 64}));
    }
  };
  expect_lengths(graph);
  for (const Layouts layouts : {Layouts::planned, Layouts::canonical, Layouts::per_signature}) {
    expect_lengths(must(device_.compile(graph, {.layouts = layouts})));
  }
}

TEST_P(ResizableSlots, AreFilledAndCopiedWholeAndInOrder) {
  Graph graph;
  const Slot input = graph.slot("input", 4, kResizable);
  const Slot output = graph.slot("output", 8, kResizable);
  graph.fill(output, 7);
  graph.copy(input, output.slice(4));
  graph.fill(input, 9);
  const Program program = must(device_.compile(graph));
  for (const std::size_t words : {1, 30000, 5, 30000}) {
    Words expected = random_words(words, 1);
    const Buffer from = holding("from", expected);
    const Buffer to = zeroed("to", 4 * (words + 2));
    run(program, {{input, from}, {output, to.slice(0, 4 * (words + 1))}});
    expected.insert(expected.begin(), 7);
    expected.push_back(0);
    EXPECT_SAME(words_in(to), expected);
    EXPECT_SAME(words_in(from), Words(words, 9));
  }
  EXPECT_ERROR(device_.submit(program, {{input, zeroed("a", 16)}, {output, zeroed("b", 16)}}),
               binding_mismatch, "input", "output", "12 and 8");
}

TEST_P(ResizableSlots, MistakesAreNamed) {
  const Buffer buffer = zeroed("buffer", 64);
  Graph graph;
  const Slot slot = graph.slot("items", 32, kResizable);
  graph.fill(slot, 1);
  EXPECT_ERROR(device_.submit(graph, {{slot, buffer.slice(0, 28)}}), binding_mismatch, "items",
               "at least 32", 28);
  graph.fill(buffer.slice(60), 2);
  EXPECT_ERROR(device_.submit(graph, {{slot, buffer}}), overlap, "items", "buffer");
  graph.copy(slot, buffer.slice(0, 32));
  EXPECT_ERROR(graph.validate(), invalid_argument, "items", "resizable");

  graph.clear();
  graph.fill(graph.slot("nothing", 0, kResizable), 1);
  EXPECT_ERROR(graph.validate(), invalid_argument, "nothing", "no bytes");
}

TEST_P(DrawingSlots, PushConstantsChangeBetweenSubmissions) {
  const Texture target = canvas();
  Graph graph;
  const PushSlot color = graph.push_slot("color", sizeof(Vec4));
  const RenderPipeline paint = pipeline();
  begin_clearing(graph, target);
  draw_quad(graph, paint, {column_at(0), kRed}, {.push_slot = color.at(offsetof(Quad, color))});
  draw_quad(graph, paint, {column_at(0), kRed}, {.scissor = Scissor{0, 0, 4, 1}});
  draw_quad(graph, paint, {column_at(2), kRed}, {.push_slot = color.at(offsetof(Quad, color))});
  graph.end_pass();
  const Program program = must(device_.compile(graph));
  run(program, {{color, bytes_of(kGreen)}});
  EXPECT_EQ(sketch_of(target), "R.G. G.G. G.G. G.G.");
  run(program, {{color, bytes_of(kBlue)}});
  EXPECT_EQ(sketch_of(target), "R.B. B.B. B.B. B.B.");
}

TEST_P(DrawingSlots, IndicesReachTheVerticesOfAResizableSlot) {
  const Texture target = canvas();
  const RenderPipeline plain =
      pipeline({.vertex = shader("plain"), .vertex_buffers = {layout_of_vertex()}});
  const std::vector<Vertex> vertices{
      {}, {point_at(0, 0), kGreen}, {point_at(0, 9), kGreen}, {point_at(9, 0), kGreen}};
  const Buffer buffer = must(device_.create_buffer({.data = bytes_of(vertices)}));
  const Words indices{1, 2, 3};
  Graph graph;
  const Slot mesh = graph.slot("mesh", sizeof(Vertex), kResizable);
  begin_clearing(graph, target);
  graph.draw(plain, {.count = 3, .vertices = {mesh}, .indices = graph.data(bytes_of(indices))});
  graph.end_pass();
  run(graph, {{mesh, buffer}});
  EXPECT_EQ(sketch_of(target), rows_of("GGGG"));
}

}  // namespace
}  // namespace halyard::test
