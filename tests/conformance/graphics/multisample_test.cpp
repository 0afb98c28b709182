#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsMultisampling);

constexpr TextureShape kFourSamples{.format = Format::rgba8unorm, .size = kCanvas, .samples = 4};

/// Two of a pixel's four samples lie on each side of its centre, so this covers 4, 2, 0 and 0.
constexpr Quad kPixelAndAHalf{{-1, 1, -0.25, -1}};

/// The red of a canvas's first row, in quarters.
Numbers quarters_in(const Octets& texels) {
  Numbers quarters;
  for (std::size_t x = 0; x < 4; ++x) quarters.push_back(texels[4 * x] * 4 / 255.0);
  return quarters;
}

TEST_P(GraphicsMultisampling, AResolveAveragesTheSamplesOfEachCount) {
  for (const std::uint32_t samples : {2, 4, 8}) {
    if ((support(Format::rgba8unorm).samples & samples) == 0) continue;
    const Texture resolved = canvas();
    Graph graph;
    const TextureView target = graph.transient_texture(
        "samples", {.format = Format::rgba8unorm, .size = kCanvas, .samples = samples});
    graph.begin_pass({.color = {{target, Color{}, resolved, Load::undefined, Store::discard}}});
    draw_quad(graph, pipeline({.multisample = {samples}}), kPixelAndAHalf);
    graph.end_pass();
    run(graph);
    EXPECT_TRUE(all_near(quarters_in(octets_of(resolved)), {4, 2, 0, 0}, 0.05)) << samples;
  }
}

TEST_P(GraphicsMultisampling, SamplesStartAsZeroAndLastFromPassToPass) {
  const Texture target = canvas(Format::rgba8unorm, 4);
  const Texture resolved = sketched(rows_of("WWWW"));
  Graph graph;
  graph.begin_pass({.color = {{target}}});
  draw_quad(graph, pipeline({.multisample = {4}}), kPixelAndAHalf);
  graph.end_pass();
  graph.begin_pass({.color = {{.view = target, .resolve = resolved}}});
  graph.end_pass();
  run(graph);
  EXPECT_TRUE(all_near(quarters_in(octets_of(resolved)), {4, 2, 0, 0}, 0.05));
}

TEST_P(GraphicsMultisampling, AMaskChoosesTheSamplesThatAShaderThenFetches) {
  const Texture target = canvas(Format::rgba8unorm, 4);
  Graph graph;
  begin_clearing(graph, target);
  draw_quad(graph, pipeline({.multisample = {4, 0b1001}}), {row_at(0)});
  draw_quad(graph, pipeline({.multisample = {4, 0b0010}}), {row_at(1)});
  graph.end_pass();
  run(graph);
  std::vector<Vec4> points;
  for (const float y : {0.0F, 1.0F}) {
    for (const float sample : {0.0F, 1.0F, 2.0F, 3.0F}) points.push_back({2, y, sample});
  }
  EXPECT_EQ(channel(probe("samples", {{target, sampler()}}, points), 0),
            (Numbers{1, 0, 0, 1, 0, 1, 0, 0}));
}

TEST_P(GraphicsMultisampling, AlphaBecomesCoverageOnlyWithSeveralSamples) {
  const auto draws = [&](Graph& graph, std::uint32_t samples) {
    const RenderPipeline covers =
        pipeline({.multisample = {.samples = samples, .alpha_to_coverage = true}});
    draw_quad(graph, covers, {column_at(0), {1, 0, 0, 1}});
    draw_quad(graph, covers, {column_at(1), {1, 0, 0, 0}});
    draw_quad(graph, pipeline({.multisample = {samples}}), {column_at(2), {1, 0, 0, 0}});
    draw_quad(graph, covers, {column_at(3), {1, 0, 0, 0.5}});
    graph.end_pass();
  };
  const Texture resolved = canvas();
  const Texture single = canvas();
  Graph graph;
  graph.begin_pass({.color = {{canvas(Format::rgba8unorm, 4), Color{}, resolved}}});
  draws(graph, 4);
  begin_clearing(graph, single);
  draws(graph, 1);
  run(graph);
  const Numbers quarters = quarters_in(octets_of(resolved));
  EXPECT_EQ(part_of(quarters, 0, 3), (Numbers{4, 0, 4}));
  EXPECT_NEAR(quarters[3], 2, 1.05);  // A device may dither.
  EXPECT_EQ(quarters_in(octets_of(single)), Numbers(4, 4));
}

TEST_P(GraphicsMultisampling, EachSampleHasItsOwnDepth) {
  const RenderPipeline nearest =
      pipeline({.depth_stencil = {Format::depth24plus, Compare::less, true}, .multisample = {4}});
  const Texture resolved = canvas();
  Graph graph;
  graph.begin_pass(
      {.color = {{graph.transient_texture("colour", kFourSamples), Color{}, resolved}},
       .depth_stencil = {
           .view = canvas(Format::depth24plus, 4), .clear_depth = 1.0F, .store = Store::discard}});
  draw_quad(graph, nearest, {kPixelAndAHalf.box, kBlue, 0.25});
  draw_quad(graph, nearest, {.color = kRed});
  graph.end_pass();
  run(graph);
  EXPECT_TRUE(all_near(quarters_in(octets_of(resolved)), {0, 2, 4, 4}, 0.05));
}

TEST_P(GraphicsMultisampling, TargetsResolveToAMipAndLayerOrASlotForWhatFollows) {
  HostTexture host({Format::rgba8unorm, {8, 8, 2}, Dimension::d2_array, 2}, 1);
  const Texture layers = texture_like(host);
  Graph graph;
  const TextureSlot slot = graph.texture_slot("slot", {Format::rgba8unorm, kCanvas});
  graph.begin_pass({.color = {{canvas(Format::rgba8unorm, 4), Color{}, layers.mip(1).layer(1)},
                              {graph.transient_texture("second", kFourSamples), Color{}, slot}}});
  draw_quad(graph,
            pipeline({.fragment = shader("paint_three"),
                      .targets = {{Format::rgba8unorm}, {Format::rgba8unorm}},
                      .multisample = {4}}),
            {row_at(0), kRed});
  graph.end_pass();
  graph.copy(slot, layers.mip(1));
  run(graph, {{slot, canvas()}});
  host.write({1, {}, {4, 4, 2}}, texels_of("GGGG .... .... .... RRRR .... .... ...."));
  EXPECT_TRUE(matches(layers, host));
}

TEST_P(GraphicsMultisampling, ACopyKeepsEverySample) {
  SKIP_WITHOUT(capability::multisampled_copy);
  const Texture from = canvas(Format::rgba8unorm, 4);
  const Texture to = canvas(Format::rgba8unorm, 4);
  Graph graph;
  begin_clearing(graph, from);
  draw_quad(graph, pipeline({.multisample = {4, 0b0100}}), {});
  graph.end_pass();
  graph.copy(from, to);
  run(graph);
  EXPECT_EQ(channel(probe("samples", {{to, sampler()}}, {{3, 3, 0}, {3, 3, 2}, {0, 0, 3}}), 0),
            (Numbers{0, 1, 0}));
}

TEST_P(GraphicsMultisampling, AShaderMayRunForEachSample) {
  SKIP_WITHOUT(capability::sample_shading);
  const Texture resolved = canvas();
  Graph graph;
  graph.begin_pass({.color = {{canvas(Format::rgba8unorm, 4), Color{}, resolved}}});
  draw_quad(graph, pipeline({.fragment = shader("each_sample"), .multisample = {4}}), {});
  graph.end_pass();
  run(graph);
  EXPECT_TRUE(all_near(quarters_in(octets_of(resolved)), Numbers(4, 1), 0.05));
}

TEST_P(GraphicsMultisampling, FloatsAreResolvedBeyondOne) {
  const Format format = Format::rgba16float;
  if ((support(format).samples & 4) == 0) GTEST_SKIP() << "rgba16float lacks four samples";
  const Texture resolved = canvas(format);
  Graph graph;
  graph.begin_pass({.color = {{canvas(format, 4), Color{-2}, resolved}}});
  draw_quad(graph, pipeline({.targets = {{format}}, .multisample = {4}}),
            {kPixelAndAHalf.box, {10}});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(channel(probe("2d", {{resolved, sampler()}}, part_of(centres_of(kCanvas), 0, 3)), 0),
            (Numbers{10, 4, -2}));
}

}  // namespace
}  // namespace halyard::test
