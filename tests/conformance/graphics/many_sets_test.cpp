// Work that takes more descriptor sets than some drivers can keep alive.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(ManySets);

/// On Vulkan this leaves a plan 32 sets, and the process 640. Other backends have no such limit.
DeviceDesc with_few_mappings() {
  return {.backends = {.options = {{"vulkan.max_map_count", "1024"}}}};
}

TEST_P(ManySets, DispatchesWithRangesOfTheirOwnAllRun) {
  reopen(with_few_mappings());
  constexpr std::uint32_t kRows = 400;
  const std::uint64_t step = std::max(alignment(), 64U);
  const Buffer rows = zeroed("rows", kRows * step);
  Words expected(rows.size() / 4);
  Graph graph;
  const Slot slot = graph.slot("rows", rows.size());
  for (std::uint32_t row = 0; row < kRows; ++row) {
    const std::uint32_t words = 1 + (row % 13);
    advance(graph, slot.slice(row * step, std::uint64_t{4} * words), row);
    overwrite(expected, row * step / 4, Words(words, 4 * row));
  }
  run_only_once();
  Conformance::run(graph, {{slot, rows}});
  run(must(device_.compile(graph)), {{slot, rows}});
  EXPECT_SAME(words_in(rows), expected);
}

TEST_P(ManySets, ABurstOfSubmissionsAndManyProgramsAllRun) {
  reopen(with_few_mappings());
  constexpr std::uint32_t kRows = 30;
  const Buffer rows = zeroed("rows", std::uint64_t{kRows} * alignment());
  Graph graph;
  for (std::uint64_t row = 0; row < kRows; ++row)
    advance(graph, rows.slice(row * alignment(), 4), 1);
  std::vector<Program> programs;
  std::uint32_t expected = 0;
  for (int turn = 0; turn < 30; ++turn) {
    programs.push_back(must(device_.compile(graph, {.layouts = Layouts::canonical})));
    must(device_.submit(programs.back()));
    must(device_.submit(graph));
    expected = (expected * 9) + 4;
  }
  const Words words = words_in(rows);
  for (std::size_t row = 0; row < kRows; ++row) EXPECT_EQ(words[row * alignment() / 4], expected);
}

TEST_P(ManySets, APassIsClearedOnceAndKeepsEveryDraw) {
  reopen(with_few_mappings());
  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  std::vector<Texture> inks;
  for (int turn = 0; turn < 25; ++turn) {
    for (const char* ink : {"R", "G", "B", "Y"}) inks.push_back(sketched(ink));
  }
  EXPECT_EQ(painted([&](Graph& graph) {
              // Each column is last drawn in another command buffer.
              for (std::uint32_t index = 0; index < inks.size(); ++index) {
                graph.draw(show, {.count = 3,
                                  .bind = {inks[index], sampler()},
                                  .scissor = Scissor{index / 33, 0, 1, 4}});
              }
            }),
            rows_of("RGBY"));
}

TEST_P(ManySets, OcclusionQueriesKeepAllTheirDraws) {
  SKIP_WITHOUT(capability::precise_occlusion_queries);
  reopen(with_few_mappings());
  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  constexpr std::uint64_t kQueries = 16;
  const Buffer results = zeroed("results", 8 * kQueries);
  Words expected;
  Graph graph;
  begin_clearing(graph, canvas());
  for (std::uint32_t query = 0; query < kQueries; ++query) {
    graph.begin_occlusion_query(results.slice(std::uint64_t{8} * query, 8), {.precise = true});
    for (std::uint32_t draw = 0; draw < query; ++draw) {
      graph.draw(show, {.count = 3, .bind = {sketched("G"), sampler()}});
    }
    graph.end_occlusion_query();
    expected.insert(expected.end(), {query * kCanvas.width * kCanvas.height, 0});
  }
  graph.end_pass();
  run(graph);
  EXPECT_EQ(words_in(results), expected);
}

}  // namespace
}  // namespace halyard::test
