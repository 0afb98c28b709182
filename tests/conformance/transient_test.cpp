// What transients hold at first, and how much memory they take.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(FreshTransients);
HALYARD_GRAPHICS_SUITE(GraphicsFreshTransients);

TEST_P(FreshTransients, ReadAsZeroWhereNothingHasWrittenThem) {
  const Buffer seen = zeroed("seen", 256);
  Graph graph;
  const Range counts = graph.transient("counts", 256);
  graph.fill(counts.slice(16, 16), 2);
  advance(graph, counts, 1);
  graph.copy(counts, seen);
  graph.fill(counts, 0xDEAD);  // The next submission gets the same memory.

  Words expected(64, 1);
  overwrite(expected, 4, Words(4, 7));
  const Program program = must(device_.compile(graph));
  for (int turn = 0; turn < 2; ++turn) {
    run(graph);
    EXPECT_EQ(words_in(seen), expected);
    run(program);
    EXPECT_EQ(words_in(seen), expected);
  }

  const Explanation plan = must(device_.explain(graph));
  const auto& zeroings = plan.levels[0].zeroings;
  ASSERT_EQ(zeroings.size(), 2U);
  EXPECT_EQ(zeroings[0].memory, "transient \"counts\"");
  EXPECT_EQ(zeroings[0].command, 1U);
  EXPECT_EQ(zeroings[0].size + zeroings[1].size, 240U);
}

TEST_P(FreshTransients, AreNotZeroedIfWrittenFirstOrUninitialized) {
  const Buffer state = zeroed("state", 256);
  Graph graph;
  const Range written = graph.transient("written", 256);
  combine(graph, state, state, written, 1);
  advance(graph, written, 1);
  advance(graph, graph.transient("garbage", 256, {.uninitialized = true}), 1);
  EXPECT_EQ(must(device_.explain(graph)).chosen.fills, 0U);
}

TEST_P(FreshTransients, OfIndependentItemsStayWithinTheBudget) {
  constexpr std::uint64_t kItems = 50;
  constexpr std::uint64_t kSize = 1024;
  reopen({.transient_budget = 4 * kSize});
  const Buffer results = zeroed("results", 4 * kItems);
  Graph graph;
  Words expected;
  for (std::uint32_t item = 0; item < kItems; ++item) {
    const Range scratch = graph.transient("scratch", kSize);
    advance(graph, scratch, item);
    graph.copy(scratch.slice(0, 4), results.slice(std::uint64_t{4} * item, 4));
    expected.push_back(item);
  }
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(words_in(results), expected);
  EXPECT_EQ(program.counters().transient_bytes, 5 * kSize);
}

TEST_P(GraphicsFreshTransients, TexturesStartAsZero) {
  const Texture seen = canvas();
  const Texture red = sketched("RRRR RRRR RRRR RRRR");
  const RenderPipeline quads = pipeline();
  const auto sketch_after = [&](const std::function<void(Graph&, const TextureView&)>& use) {
    Graph graph;
    const TextureView earlier = graph.transient_texture("earlier", seen.shape());
    graph.copy(red, earlier);
    graph.copy(earlier, seen);
    const TextureView fresh = graph.transient_texture("fresh", seen.shape());
    use(graph, fresh);
    graph.copy(fresh, seen);
    graph.copy(red, fresh);
    run(graph);
    run(graph);
    return sketch_of(seen);
  };
  EXPECT_EQ(sketch_after([](Graph&, const TextureView&) {}), rows_of("...."));
  EXPECT_EQ(sketch_after([&](Graph& graph, const TextureView& fresh) {
              graph.copy(red, fresh, {.size = {2, 4}});
            }),
            rows_of("RR.."));
  EXPECT_EQ(sketch_after([&](Graph& graph, const TextureView& fresh) {
              graph.begin_pass({.color = {{fresh}}});
              draw_quad(graph, quads, {.box = column_at(1), .color = kGreen});
              graph.end_pass();
            }),
            rows_of(".G.."));
}

TEST_P(GraphicsFreshTransients, AMipThatIsWrittenSurvivesTheClearOfTheOthers) {
  const Texture red = sketched("RRRR RRRR RRRR RRRR");
  const Texture large = canvas();
  const Texture small = sketched("GG GG");
  Graph graph;
  const TextureView chain =
      graph.transient_texture("chain", {.format = Format::rgba8unorm, .size = kCanvas, .mips = 2});
  graph.copy(red, chain.mip(0));
  graph.copy(chain.mip(1), small);
  graph.copy(chain.mip(0), large);
  graph.copy(red, chain.mip(1), {.size = {2, 2}});
  run(graph);
  run(graph);
  EXPECT_EQ(sketch_of(large), rows_of("RRRR"));
  EXPECT_EQ(sketch_of(small), ".. ..");
}

TEST_P(GraphicsFreshTransients, TheGapsBetweenCopiedRowsReadAsZero) {
  const Buffer seen = zeroed("seen", 12);
  Graph graph;
  const Range rows = graph.transient("rows", 12);
  graph.copy(sketched("W W"), rows, {.row_pitch = 8});
  graph.copy(rows, seen);
  graph.fill(rows, 7);
  run(graph);
  run(graph);
  EXPECT_EQ(words_in(seen), (Words{UINT32_MAX, 0, UINT32_MAX}));
}

TEST_P(GraphicsFreshTransients, ATargetThatIsClearedIsNotZeroed) {
  Graph graph;
  const TextureView target = graph.transient_texture("target", canvas().shape());
  begin_clearing(graph, target);
  graph.end_pass();
  graph.copy(target, canvas());
  for (const auto& level : must(device_.explain(graph)).levels) EXPECT_TRUE(level.zeroings.empty());
}

}  // namespace
}  // namespace halyard::test
