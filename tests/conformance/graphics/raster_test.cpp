// Which pixels a primitive covers: conventions, topologies, faces, viewports and scissors.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsRaster);

RenderPipelineDesc of_vertices(const PrimitiveState& primitive) {
  return {
      .vertex = shader("plain"), .vertex_buffers = {layout_of_vertex()}, .primitive = primitive};
}

std::vector<Vertex> at_pixels(std::initializer_list<std::array<float, 2>> places) {
  std::vector<Vertex> vertices;
  for (const auto [x, y] : places) vertices.push_back({point_at(x, y)});
  return vertices;
}

TEST_P(GraphicsRaster, YIsUpInClipSpaceAndDownInPixels) {
  EXPECT_EQ(painted([&](Graph& graph) { draw_quad(graph, pipeline(), {{-1, 1, 0, 0.5}}); }),
            "WW.. .... .... ....");

  const Texture target = canvas();
  Graph graph;
  begin_clearing(graph, target);
  graph.draw(pipeline({.vertex = shader("cover"), .fragment = shader("derivatives")}),
             {.count = 3});
  graph.end_pass();
  run(graph);
  const Octets first = part_of(octets_of(target), 0, 4);
  EXPECT_TRUE(all_near({first.begin(), first.end()}, {63.75, 63.75, 127.5, 255}, 1));
}

TEST_P(GraphicsRaster, APixelOnAnEdgeBelongsToTheShapeBelowItOrToItsRight) {
  const Quad through_centres{box_at(0.5, 0.5, 2, 2)};
  EXPECT_EQ(painted([&](Graph& graph) { draw_quad(graph, pipeline(), through_centres); }),
            "WW.. WW.. .... ....");
}

TEST_P(GraphicsRaster, CounterClockwiseFacesFrontUnlessThePipelineSaysOtherwise) {
  const auto seen = [&](Cull cull, FrontFace front) {
    const RenderPipeline facing =
        pipeline({.fragment = shader("facing"), .primitive = {.cull = cull, .front_face = front}});
    return painted([&](Graph& graph) {
      draw_quad(graph, facing, {column_at(0)});
      draw_quad(graph, facing, {mirrored(column_at(1))});
    });
  };
  EXPECT_EQ(seen(Cull::none, FrontFace::ccw), rows_of("GR.."));
  EXPECT_EQ(seen(Cull::back, FrontFace::ccw), rows_of("G..."));
  EXPECT_EQ(seen(Cull::front, FrontFace::ccw), rows_of(".R.."));
  EXPECT_EQ(seen(Cull::none, FrontFace::cw), rows_of("RG.."));
  EXPECT_EQ(seen(Cull::back, FrontFace::cw), rows_of(".G.."));
  EXPECT_EQ(seen(Cull::front, FrontFace::cw), rows_of("R..."));
}

TEST_P(GraphicsRaster, EachTopologyJoinsVerticesInItsOwnWay) {
  const auto seen = [&](Topology topology, const std::vector<Vertex>& vertices) {
    return drawn(pipeline(of_vertices({topology, Cull::back})),
                 {.count = static_cast<std::uint32_t>(vertices.size()),
                  .vertices = {holding("vertices", vertices)}});
  };
  const auto corners = at_pixels({{0, 0}, {0, 2}, {4, 0}, {4, 2}});
  EXPECT_EQ(seen(Topology::triangle_list, corners), "WWW. W... .... ....");
  EXPECT_EQ(seen(Topology::triangle_strip, corners), "WWWW WWWW .... ....");
  // These ends are where all rules for lines agree.
  const auto stops = at_pixels({{0.25, 1.5}, {1.25, 1.5}, {2.25, 1.5}, {3.25, 1.5}});
  EXPECT_EQ(seen(Topology::line_list, stops), ".... W.W. .... ....");
  EXPECT_EQ(seen(Topology::line_strip, stops), ".... WWW. .... ....");
  EXPECT_EQ(seen(Topology::point_list, stops), ".... WWWW .... ....");
}

TEST_P(GraphicsRaster, AnIndexOfAllOnesRestartsAStrip) {
  const RenderPipeline strips =
      pipeline(of_vertices({.topology = Topology::triangle_strip, .restart = true}));
  const Buffer vertices = holding(
      "vertices", at_pixels({{0, 0}, {0, 4}, {1, 0}, {1, 4}, {3, 0}, {3, 4}, {4, 0}, {4, 4}}));
  const Buffer narrow =
      holding("narrow", std::vector<std::uint16_t>{0, 1, 2, 3, 0xFFFF, 4, 5, 6, 7});
  const Buffer wide = holding("wide", Words{0, 1, 2, 3, 0xFFFFFFFF, 4, 5, 6, 7});
  EXPECT_EQ(drawn(strips, {.count = 9, .vertices = {vertices}, .indices = wide}), rows_of("W..W"));
  EXPECT_EQ(drawn(strips, {.count = 9,
                           .vertices = {vertices},
                           .indices = narrow,
                           .index_format = IndexFormat::uint16}),
            rows_of("W..W"));
}

TEST_P(GraphicsRaster, AWireframeLeavesTheInsideOfATriangle) {
  SKIP_WITHOUT(capability::wireframe);
  const DrawDesc draw{
      .count = 3, .vertices = {holding("vertices", at_pixels({{-9, 0.5}, {2, 30}, {13, 0.5}}))}};
  EXPECT_EQ(drawn(pipeline(of_vertices({.polygon_mode = PolygonMode::line})), draw),
            "WWWW .... .... ....");
  EXPECT_EQ(drawn(pipeline(of_vertices({})), draw), rows_of("WWWW"));
}

TEST_P(GraphicsRaster, VaryingsAreInterpolatedInPerspective) {
  // The right edge is three times as far, so red at a fraction t of the width is t / (3 - 2t).
  const std::vector<Vertex> vertices{
      {{-1, 1, 0, 1}, {}}, {{-1, -1, 0, 1}, {}}, {{3, 3, 0, 3}, kRed}, {{3, -3, 0, 3}, kRed}};
  const Texture target = canvas();
  Graph graph;
  begin_clearing(graph, target);
  graph.draw(pipeline(of_vertices({Topology::triangle_strip})),
             {.count = 4, .vertices = {graph.data(bytes_of(vertices))}});
  graph.end_pass();
  run(graph);
  const Octets row = part_of(octets_of(target), 0, 16);
  EXPECT_TRUE(all_near(channel({row.begin(), row.end()}, 0),
                       {255 / 22.0, 255 / 6.0, 255 * 5 / 14.0, 255 * 7 / 10.0}, 1));
}

TEST_P(GraphicsRaster, AFlatVaryingIsThatOfATrianglesFirstVertex) {
  SKIP_WITHOUT(capability::flat_first_vertex);
  const Texture target = texture({.format = Format::r32uint, .size = {2, 1}});
  Graph graph;
  begin_clearing(graph, target);
  graph.draw(pipeline({.vertex = shader("numbered"),
                       .fragment = shader("keep_bits"),
                       .targets = {{Format::r32uint}}}),
             {.count = 3, .first = 3});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(words_of(target), Words(2, 3));
}

TEST_P(GraphicsRaster, AViewportPlacesAndClipsAndMayReachPastTheTarget) {
  const auto seen = [&](const Viewport& viewport, const Vec4& box) {
    return painted(
        [&](Graph& graph) { draw_quad(graph, pipeline(), {box}, {.viewport = viewport}); });
  };
  EXPECT_EQ(seen({1, 0, 3, 2}, {-1, 1, 1, 0}), ".WWW .... .... ....");
  EXPECT_EQ(seen({1, 2, 2, 1}, {-3, 3, 3, -3}), ".... .... .WW. ....");
  EXPECT_EQ(seen({-1, -3, 8, 8}, {-1, 1, 0, 0}), "WWW. .... .... ....");
  EXPECT_EQ(seen({1, 1, 0, 2}, {-1, 1, 1, -1}), rows_of("...."));
}

TEST_P(GraphicsRaster, AScissorCutsAndMayReachPastTheTarget) {
  const auto seen = [&](const Scissor& scissor) {
    return painted([&](Graph& graph) { draw_quad(graph, pipeline(), {}, {.scissor = scissor}); });
  };
  EXPECT_EQ(seen({1, 0, 2, 3}), ".WW. .WW. .WW. ....");
  EXPECT_EQ(seen({3, 2, kAll, kAll}), ".... .... ...W ...W");
  for (const Scissor& nothing :
       {Scissor{1, 1, 0, 2}, Scissor{4, 0, 1, 1}, Scissor{kAll, 1, 3, 3}}) {
    EXPECT_EQ(seen(nothing), rows_of("...."));
  }
}

TEST_P(GraphicsRaster, NeitherCarriesOverToTheNextDrawOrPass) {
  const Texture small = texture({.format = Format::rgba8unorm, .size = {2, 1}});
  const Texture target = canvas();
  Graph graph;
  begin_clearing(graph, small);
  draw_quad(graph, pipeline(), {.color = kBlue});
  graph.end_pass();
  begin_clearing(graph, target);
  draw_quad(graph, pipeline(), {column_at(3)});
  draw_quad(graph, pipeline(), {.color = kRed},
            {.viewport = Viewport{0, 0, 2, 2}, .scissor = Scissor{1, 0, 3, 3}});
  draw_quad(graph, pipeline(), {row_at(3), kGreen});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(small), "BB");
  EXPECT_EQ(sketch_of(target), ".R.W .R.W ...W GGGG");
}

TEST_P(GraphicsRaster, BarycentricsWeighTheVerticesInOrder) {
  SKIP_WITHOUT(capability::barycentrics);
  const Texture target = canvas();
  Graph graph;
  begin_clearing(graph, target);
  graph.draw(pipeline({.vertex = shader("cover"), .fragment = shader("barycentric")}),
             {.count = 3});
  graph.end_pass();
  run(graph);
  const Octets second = part_of(octets_of(target), 4, 4);
  EXPECT_TRUE(all_near({second.begin(), second.end()}, {0.375 * 255, 0.125 * 255, 255, 255}, 1));
}

RenderPipelineDesc with_sixteen_bits() {
  return completed({.vertex = shader("narrow_out"),
                    .fragment = shader("narrow_in"),
                    .vertex_buffers = {{0, {{0, VertexFormat::float32x4}}}}});
}

TEST_P(GraphicsRaster, StagesPassSixteenBitFloats) {
  SKIP_WITHOUT(capability::input_output16);
  SKIP_WITHOUT(capability::float16);
  EXPECT_EQ(drawn(pipeline(with_sixteen_bits()),
                  {.count = 3, .vertices = {holding("tint", std::vector{kRed})}}),
            rows_of("BBBB"));
}

TEST_P(GraphicsRaster, SixteenBitInputsAndOutputsNeedACapability) {
  reopen({.disable = {"input-output16"}});
  EXPECT_ERROR(device_.create_render_pipeline(with_sixteen_bits()), unsupported, "input-output16");
}

TEST_P(GraphicsRaster, ClipDistancesCutATriangle) {
  SKIP_WITHOUT(capability::clip_distance);
  EXPECT_EQ(drawn(pipeline({.vertex = shader("clipped")}), {.count = 3}), "..WW ..WW ..WW ....");
}

}  // namespace
}  // namespace halyard::test
