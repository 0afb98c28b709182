// Indirect draws with a stride, and with a count that the device reads.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(IndirectDraws);

/// A pipeline that draws points, and one for each pixel of the canvas's diagonal.
RenderPipelineDesc point_pipeline() {
  return {.vertex = shader("plain"),
          .vertex_buffers = {layout_of_vertex()},
          .primitive = {.topology = Topology::point_list}};
}
std::vector<Vertex> diagonal_points() {
  std::vector<Vertex> points;
  for (const float at : {0.5F, 1.5F, 2.5F, 3.5F}) points.push_back({point_at(at, at)});
  return points;
}

TEST_P(IndirectDraws, SkipTheGapsBetweenRecords) {
  SKIP_WITHOUT(capability::indirect_stride);
  const RenderPipeline points = pipeline(point_pipeline());
  const Buffer vertices = holding("vertices", diagonal_points());
  const Buffer indices = holding("indices", Words{3, 2, 1, 0});
  // The last record has no gap after it.
  const Buffer records = holding("records", Words{1, 1, 0, 0, 0, 4, 4, 1, 1, 2, 0, 0});
  const auto sketch = [&](const Range& with_indices) {
    return painted([&](Graph& graph) {
      graph.draw(points,
                 {.indirect = records,
                  .indirect_count = 2,
                  .vertices = {vertices},
                  .indices = with_indices},
                 {.stride = 28});
    });
  };
  EXPECT_EQ(sketch({}), "W... .... ..W. ....");
  EXPECT_EQ(sketch(indices), ".... .W.. .... ...W");
}

TEST_P(IndirectDraws, StopAtACountThatAnEarlierCommandWrote) {
  SKIP_WITHOUT(capability::indirect_draw_count);
  const RenderPipeline points = pipeline(point_pipeline());
  const Buffer vertices = holding("vertices", diagonal_points());
  const Buffer indices = holding("indices", Words{3, 2, 1, 0});
  const Buffer records =
      holding("records", Words{1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 2, 0, 0, 1, 1, 3, 0, 0});
  const auto sketch = [&](std::uint32_t count, const Range& with_indices) {
    const Texture target = canvas();
    Graph graph;
    const Range number = graph.transient("count", 8).slice(4);
    graph.fill(number, count);
    begin_clearing(graph, target);
    graph.draw(
        points,
        {.indirect = records, .indirect_count = 3, .vertices = {vertices}, .indices = with_indices},
        {.stride = with_indices ? 0U : 20U, .count = number});
    graph.end_pass();
    run(graph);
    return sketch_of(target);
  };
  EXPECT_EQ(sketch(0, {}), rows_of("...."));
  EXPECT_EQ(sketch(2, {}), "W... .W.. .... ....");
  EXPECT_EQ(sketch(9, {}), "W... .W.. ..W. ....");
  EXPECT_EQ(sketch(1, indices), ".... .... .... ...W");
}

TEST_P(IndirectDraws, OfMeshesTakeAStrideAndACount) {
  SKIP_WITHOUT(capability::mesh_shader);
  SKIP_WITHOUT(capability::indirect_draw_count);
  const RenderPipeline tiles = pipeline({.mesh = shader("tiles")});
  const Buffer tint = holding("tint", std::vector{kGreen});
  const Buffer records = holding("records", Words{4, 1, 1, 9, 1, 3, 1, 9, 4, 4, 1});
  const auto sketch = [&](std::uint32_t most, const Range& count) {
    return painted([&](Graph& graph) {
      graph.draw(tiles, {.indirect = records, .indirect_count = most, .bind = {tint}}, {16, count});
    });
  };
  EXPECT_EQ(sketch(2, {}), "GGGG G... G... ....");
  EXPECT_EQ(sketch(3, holding("count", Words{2})), "GGGG G... G... ....");
  EXPECT_EQ(sketch(3, holding("count", Words{1})), "GGGG .... .... ....");
}

TEST_P(IndirectDraws, AreRefusedWithABadStrideOrCount) {
  SKIP_WITHOUT(capability::indirect_stride);
  const RenderPipeline plain = pipeline();
  const Buffer records = zeroed("records", 48);
  const Buffer count = zeroed("count", 8);
  const auto verdict = [&](const Range& from, const IndirectDesc& indirect) {
    const Quad quad;
    Graph graph;
    begin_clearing(graph, canvas());
    graph.draw(plain, {.count = 6, .indirect = from, .indirect_count = 2, .push = bytes_of(quad)},
               indirect);
    graph.end_pass();
    return verdict_on(graph);
  };
  EXPECT_OK(verdict(records, {.stride = 32}));
  EXPECT_ERROR(verdict(records, {.stride = 36}), out_of_range, "records", 48, 52);
  EXPECT_ERROR(verdict(records, {.stride = 12}), invalid_argument, "stride", 12, 16);
  EXPECT_ERROR(verdict(records, {.stride = 18}), misaligned, "stride", 18);
  EXPECT_ERROR(verdict({}, {.stride = 16}), invalid_argument, "DrawDesc::indirect");
  EXPECT_ERROR(verdict({}, {.count = count}), invalid_argument, "DrawDesc::indirect");
  if (has(capability::indirect_draw_count)) {
    EXPECT_ERROR(verdict(records, {.count = count.slice(2)}), misaligned, "count");
    EXPECT_ERROR(verdict(records, {.count = count.slice(0, 2)}), out_of_range, "count", 4);
  } else {
    EXPECT_ERROR(verdict(records, {.count = count}), unsupported, "indirect-draw-count");
  }
}

TEST_P(IndirectDraws, NeedTheirCapabilities) {
  reopen({.disable = {"indirect-stride", "indirect-draw-count"}});
  const Buffer records = zeroed("records", 64);
  const auto verdict = [&](const IndirectDesc& indirect) {
    const Quad quad;
    Graph graph;
    begin_clearing(graph, canvas());
    graph.draw(pipeline(), {.indirect = records, .indirect_count = 2, .push = bytes_of(quad)},
               indirect);
    graph.end_pass();
    return verdict_on(graph);
  };
  EXPECT_OK(verdict({.stride = 16}));
  EXPECT_ERROR(verdict({.stride = 20}), unsupported, "indirect-stride");
  EXPECT_ERROR(verdict({.count = records}), unsupported, "indirect-draw-count");
}

}  // namespace
}  // namespace halyard::test
