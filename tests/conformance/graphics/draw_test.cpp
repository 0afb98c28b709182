// Where a draw finds its vertices, instances, indices and counts.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsDraws);

Words zero_to_three() { return {0, 1, 2, 3}; }

/// grid.vert with a buffer of columns, one a vertex, and a buffer of rows, one an instance.
RenderPipelineDesc grid_of_points() {
  return {
      .vertex = shader("grid"),
      .vertex_buffers = {{4, {{0, VertexFormat::uint32}}}, {4, {{1, VertexFormat::uint32}}, true}},
      .primitive = {Topology::point_list}};
}

TEST_P(GraphicsDraws, TakeARunOfVerticesForEachOfARunOfInstances) {
  const RenderPipeline grid = pipeline(grid_of_points());
  const Buffer numbers = holding("numbers", zero_to_three());
  EXPECT_EQ(drawn(grid, {.count = 3, .instances = 2, .vertices = {numbers, numbers}}),
            "GGG. GGG. .... ....");
  EXPECT_EQ(drawn(grid, {.count = 2, .first = 2, .vertices = {numbers, numbers}}),
            "..GG .... .... ....");
  EXPECT_EQ(drawn(grid, {.count = 2, .vertices = {numbers.slice(4, 8), numbers.slice(12)}}),
            ".... .... .... .RR.");
  if (has(capability::first_instance)) {
    EXPECT_EQ(
        drawn(grid,
              {.count = 1, .instances = 2, .first_instance = 2, .vertices = {numbers, numbers}}),
        ".... .... G... G...");
  }
}

TEST_P(GraphicsDraws, OfNothingDoNothing) {
  const RenderPipeline grid = pipeline(grid_of_points());
  const Buffer numbers = holding("numbers", zero_to_three());
  const Buffer arguments = holding("arguments", Words{4, 4, 0, 0});
  const auto draws = [&](Graph& graph) {
    graph.draw(grid, {.count = 0, .vertices = {numbers, numbers}});
    graph.draw(grid, {.count = 4, .instances = 0, .vertices = {numbers, numbers}});
    graph.draw(grid, {.indirect = arguments, .indirect_count = 0, .vertices = {numbers, numbers}});
    graph.draw(grid, {.indirect = zeroed("zeros", 16), .vertices = {numbers, numbers}});
    graph.draw(grid, {.count = 1, .vertices = {numbers, numbers}});
  };
  EXPECT_EQ(painted(draws), "G... .... .... ....");
}

TEST_P(GraphicsDraws, TakeARunOfIndicesOfEitherWidthAndAddABase) {
  const RenderPipeline grid = pipeline(grid_of_points());
  const Buffer numbers = holding("numbers", zero_to_three());
  const Buffer narrow = holding("narrow", std::vector<std::uint16_t>{9, 3, 0, 2, 60000, 60002});
  const Buffer wide = holding("wide", Words{9, 3, 0, 2, 60000, 60002});
  for (const IndexFormat format : {IndexFormat::uint16, IndexFormat::uint32}) {
    const Range indices = format == IndexFormat::uint16 ? narrow.slice(2) : wide.slice(4);
    const auto seen = [&](DrawDesc desc) {
      desc.vertices = {numbers, numbers};
      desc.indices = indices;
      desc.index_format = format;
      return drawn(grid, desc);
    };
    EXPECT_EQ(seen({.count = 2, .instances = 2}), "G..G G..G .... ....");
    EXPECT_EQ(seen({.count = 2, .first = 1, .base_vertex = 1}), ".G.G .... .... ....");
    EXPECT_EQ(seen({.count = 2, .first = 3, .base_vertex = -60000}), "G.G. .... .... ....");
  }
}

TEST_P(GraphicsDraws, EachHaveTheirOwnBuffersWhateverTheLastHad) {
  const RenderPipeline grid = pipeline(grid_of_points());
  const Buffer numbers = holding("numbers", zero_to_three());
  // As narrow indices they are 1, 0, 2, 0.
  const Buffer indices = holding("indices", Words{1, 2});
  const auto draws = [&](Graph& graph) {
    graph.draw(grid, {.count = 2, .vertices = {numbers, numbers}, .indices = indices});
    graph.draw(grid, {.count = 2,
                      .vertices = {numbers, numbers.slice(4)},
                      .indices = indices,
                      .index_format = IndexFormat::uint16});
    draw_quad(graph, pipeline(), {box_at(3, 0, 1, 1)});
    graph.draw(grid, {.count = 1, .vertices = {numbers.slice(12), numbers.slice(4)}});
    graph.draw(grid, {.count = 1,
                      .vertices = {numbers, graph.data(bytes_of(3U))},
                      .indices = graph.data(bytes_of(2U))});
  };
  EXPECT_EQ(painted(draws), ".GGW RR.R .... ..R.");
}

TEST_P(GraphicsDraws, FetchInterleavedSpreadAndConstantAttributes) {
  using V = VertexFormat;
  const auto seen = [&](std::vector<VertexBufferLayout> layouts, const List<Range>& vertices) {
    RenderPipelineDesc desc = grid_of_points();
    desc.vertex_buffers = std::move(layouts);
    return drawn(pipeline(desc), {.count = 2, .vertices = vertices});
  };
  const Buffer pairs = holding("pairs", Words{3, 0, 0, 1});
  EXPECT_EQ(seen({{8, {{0, V::uint32, 4}, {5, V::float32, 0}, {1, V::uint32, 0}}}}, {pairs}),
            ".G.. .... .... R...");
  EXPECT_EQ(seen({{0, {{1, V::uint32}}}, {8, {{0, V::uint32, 4}}}}, {pairs.slice(0, 4), pairs}),
            ".... .... .... RR..");
  Words spread(513);
  spread.back() = 0x0201;
  EXPECT_EQ(seen({{2048, {{0, V::uint8, 0}, {1, V::uint8, 1}}}}, {holding("spread", spread)}),
            "G... .... .R.. ....");
  // The shader takes nothing from the first buffer.
  EXPECT_EQ(seen({{4, {{7, V::uint32}}}, {8, {{0, V::uint32, 4}, {1, V::uint32, 0}}}},
                 {zeroed("ignored", 8), pairs}),
            ".G.. .... .... R...");
}

TEST_P(GraphicsDraws, ReadListsOfCountsOnTheDevice) {
  const RenderPipeline grid = pipeline(grid_of_points());
  const Buffer numbers = holding("numbers", zero_to_three());
  const Buffer indices = holding("indices", Words{0, 0, 4, 2});
  const auto seen = [&](const Words& lists, std::uint32_t count, const Range& indexed = {}) {
    return drawn(grid, {.indirect = holding("lists", lists).slice(4),
                        .indirect_count = count,
                        .vertices = {numbers, numbers},
                        .indices = indexed});
  };
  EXPECT_EQ(seen({9, 2, 3, 1, 0}, 1), ".GG. .GG. .GG. ....");
  EXPECT_EQ(seen({9, 1, 1, 0, 0, 1, 4, 3, 0, 4, 4, 0, 0}, 2), "G..G ...G ...G ...G");
  EXPECT_EQ(seen({9, 2, 1, 2, -1U, 0, 1, 2, 0, 0, 0}, 2, indices), "GG.G G... .... ....");
  if (has(capability::indirect_first_instance)) {
    EXPECT_EQ(seen({9, 1, 1, 0, 3}, 1), ".... .... .... G...");
    EXPECT_EQ(seen({9, 1, 1, 3, 0, 2}, 1, indices), ".... .... ..G. ....");
  }
}

TEST_P(GraphicsDraws, WaitForWhatComputesTheirInputAndHoldBackWhatOverwritesIt) {
  const Texture target = canvas();
  Graph graph;
  const Buffer zeros = zeroed("zeros", 16);
  const auto computed = [&](const Range& range, const Words& words) {
    graph.copy(zeros, range);
    graph.dispatch(kernel("add_terms"), {.bind = {graph.data(bytes_of(words)), range}});
    return range;
  };
  const Range columns = graph.transient("columns", 16);
  const Range indices = zeroed("indices", 16);
  const Range counts = graph.transient("counts", 20);
  const Buffer rows = holding("rows", zero_to_three());
  graph.fill(counts, 0);
  for (const std::uint32_t round : {0, 1}) {
    computed(columns, zero_to_three());
    computed(indices, round == 0 ? Words{0, 1, 0, 0} : Words{3, 3, 3, 3});
    computed(counts.slice(0, 16), {2 - round, 1 + 2 * round, 0, 0});
    graph.begin_pass({.color = {{target}}});
    const RenderPipeline grid = pipeline(grid_of_points());
    graph.draw(grid, {.indirect = counts, .vertices = {columns, rows}, .indices = indices});
    // These add no pixel, but validation knows what is fetched only in a direct draw.
    graph.draw(grid, {.count = 1, .vertices = {columns, rows}});
    graph.draw(grid, {.count = 1, .vertices = {columns, rows}, .indices = indices});
    graph.end_pass();
  }
  run(graph);
  EXPECT_EQ(sketch_of(target), "GG.G ...G ...G ....");
}

TEST_P(GraphicsDraws, TakeVerticesIndicesAndCountsFromEachSubmissionsSlots) {
  const Texture target = canvas();
  Graph graph;
  const Slot row = graph.slot("row", 4);
  const Slot index = graph.slot("index", 8);
  const Slot counts = graph.slot("counts", 20);
  graph.begin_pass({.color = {{target}}});
  graph.draw(pipeline(grid_of_points()), {.indirect = counts,
                                          .vertices = {holding("columns", zero_to_three()), row},
                                          .indices = index});
  graph.end_pass();
  const Program program = must(device_.compile(graph, {.max_recordings = 1}));
  for (std::uint32_t i = 0; i < 4; ++i) {
    const std::vector<SlotBinding> slots{
        {row, holding("row", Words{9, i}).slice(4)},
        {index, holding("index", Words{9, 3 - i, 0}).slice(4)},
        {counts, holding("counts", Words{9, 1 + i % 2, 1, 0, 0, 0}).slice(4)}};
    i == 2 ? Conformance::run(graph, slots) : run(program, slots);
  }
  EXPECT_EQ(sketch_of(target), "...G R.R. .R.. R...");
}

TEST_P(GraphicsDraws, SurviveIndicesThatReachPastTheVertices) {
  if (device_.info().robustness == Robustness::none) GTEST_SKIP() << "the device is not robust";
  const RenderPipeline grid = pipeline(grid_of_points());
  const Buffer numbers = holding("numbers", zero_to_three());
  const Buffer wild = holding("wild", Words{4, 100000, 0x00FFFFFF});
  // What they fetch is not defined, so the second draw covers all that the first can.
  const auto draws = [&](Graph& graph) {
    graph.draw(grid, {.count = 3, .vertices = {numbers, numbers}, .indices = wild});
    graph.draw(grid, {.count = 4, .vertices = {numbers, numbers}});
  };
  EXPECT_EQ(painted(draws), "GGGG .... .... ....");
}

}  // namespace
}  // namespace halyard::test
