#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsDepthStencil);

constexpr Format kBoth = Format::depth24plus_stencil8;

/// For each Compare, whether it passes a value that is less than, equal to and above the stored.
constexpr std::array kPassing{"....", "W...", ".W..", "WW..", "..W.", "W.W.", ".WW.", "WWW."};

DepthStencilState on_both_faces(const StencilFace& face) {
  return {.format = kBoth, .stencil_front = face, .stencil_back = face};
}

TEST_P(GraphicsDepthStencil, DepthIsComparedInEachWay) {
  const Texture depth = canvas(Format::depth32float);
  for (std::size_t i = 0; i < kPassing.size(); ++i) {
    const RenderPipeline tests =
        pipeline({.depth_stencil = {Format::depth32float, static_cast<Compare>(i)}});
    const auto draws = [&](Graph& graph) {
      for (const float x : {0.0F, 1.0F, 2.0F}) {
        draw_quad(graph, tests, {.box = column_at(x), .depth = (x + 1) / 4});
      }
    };
    EXPECT_EQ(painted(draws, {.view = depth, .clear_depth = 0.5F}), rows_of(kPassing[i])) << i;
  }
  EXPECT_EQ(depths_of(depth), Numbers(16, 0.5));
}

TEST_P(GraphicsDepthStencil, DepthIsWrittenWhereItPassesAndKeptForTheNextPass) {
  for (const Format format : {Format::depth16unorm, Format::depth24plus, Format::depth32float}) {
    SCOPED_TRACE(info_of(format).name);
    const Texture depth = canvas(format);
    const RenderPipeline nearest = pipeline({.depth_stencil = {format, Compare::less, true}});
    const RenderPipeline forced = pipeline({.depth_stencil = {format, Compare::always, true}});
    const auto first = [&](Graph& graph) {
      draw_quad(graph, nearest, {box_at(0, 0, 2, 4), kRed, 0.25});
      draw_quad(graph, nearest, {box_at(1, 0, 3, 4), kGreen, 0.5});
      draw_quad(graph, forced, {column_at(3), kBlue, 0.75});
    };
    EXPECT_EQ(painted(first, {.view = depth, .clear_depth = 1.0F}), rows_of("RRGB"));
    EXPECT_EQ(painted([&](Graph& graph) { draw_quad(graph, nearest, {.depth = 0.625}); }, {depth}),
              rows_of("...W"));
    EXPECT_TRUE(all_near(part_of(depths_of(depth), 0, 4), {0.25, 0.25, 0.5, 0.625}, 1e-4));
  }
}

TEST_P(GraphicsDepthStencil, AFragmentShaderMayDiscardAndGiveItsOwnDepth) {
  const Texture depth = canvas(Format::depth32float);
  const RenderPipeline cut_out = must(device_.create_render_pipeline(
      {.vertex = shader("quad"),
       .fragment = shader("cut_out"),
       .depth_stencil = {Format::depth32float, Compare::less, true}}));
  Graph graph;
  graph.begin_pass({.depth_stencil = {.view = depth, .clear_depth = 0.5F}});
  draw_quad(graph, cut_out, {box_at(0, 0, 3, 4), {0.125}, 0.75});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(part_of(depths_of(depth), 0, 4), (Numbers{0.5, 0.125, 0.125, 0.5}));
}

TEST_P(GraphicsDepthStencil, DepthOutsideZeroToOneIsClippedOrClamped) {
  const Texture depth = canvas(Format::depth32float);
  const auto ramp = [&](bool clamp) {
    const RenderPipeline writes =
        pipeline({.primitive = {.depth_clamp = clamp},
                  .depth_stencil = {.format = Format::depth32float, .write = true}});
    return painted([&](Graph& graph) { draw_quad(graph, writes, {.depth = -0.5, .slope = 2}); },
                   {.view = depth, .clear_depth = 0.5F});
  };
  EXPECT_EQ(ramp(false), rows_of(".WW."));
  EXPECT_TRUE(all_near(part_of(depths_of(depth), 0, 4), {0.5, 0.25, 0.75, 0.5}, 1e-3));
  if (has(capability::depth_clamp)) {
    EXPECT_EQ(ramp(true), rows_of("WWWW"));
    EXPECT_TRUE(all_near(part_of(depths_of(depth), 0, 4), {0, 0.25, 0.75, 1}, 1e-3));
  }
}

TEST_P(GraphicsDepthStencil, AViewportMapsDepthToItsRange) {
  const Texture depth = canvas(Format::depth32float);
  const RenderPipeline writes =
      pipeline({.depth_stencil = {.format = Format::depth32float, .write = true}});
  painted(
      [&](Graph& graph) {
        draw_quad(graph, writes, {.depth = 0.25});
        draw_quad(graph, writes, {.depth = 0.25}, {.viewport = Viewport{1, 0, 1, 4, 0.5, 1}});
        draw_quad(graph, writes, {.depth = 0.25}, {.viewport = Viewport{2, 0, 1, 4, 0, 0.5}});
      },
      {depth});
  EXPECT_TRUE(all_near(part_of(depths_of(depth), 0, 4), {0.25, 0.625, 0.125, 0.25}, 1e-6));
}

TEST_P(GraphicsDepthStencil, BiasAddsStepsAndSlopeUpToItsClamp) {
  const Texture depth = canvas(Format::depth16unorm);
  // Depth grows by a sixteenth with each pixel.
  const auto added_by = [&](const DepthBias& bias) {
    const RenderPipeline biased =
        pipeline({.depth_stencil = {.format = Format::depth16unorm, .write = true, .bias = bias}});
    painted([&](Graph& graph) { draw_quad(graph, biased, {.slope = 0.25}); }, {depth});
    return depths_of(depth)[0] - (0.5 + 1 / 32.0);
  };
  EXPECT_NEAR(added_by({}), 0, 1e-4);
  // A device may take up to twice the format's step as its smallest.
  EXPECT_NEAR(added_by({.constant = 1024}), 1.5 / 64, 0.51 / 64);
  EXPECT_NEAR(added_by({.slope = -2}), -0.125, 1e-3);
  if (has(capability::depth_bias_clamp)) {
    EXPECT_NEAR(added_by({.slope = 2, .clamp = 0.03125}), 0.03125, 1e-3);
  }
}

TEST_P(GraphicsDepthStencil, AReadOnlyTargetIsTestedAndSampledInOnePass) {
  const Texture depth = canvas(Format::depth32float);
  const RenderPipeline writes =
      pipeline({.depth_stencil = {.format = Format::depth32float, .write = true}});
  const RenderPipeline shows = pipeline({.vertex = shader("cover"),
                                         .fragment = shader("show"),
                                         .depth_stencil = {Format::depth32float, Compare::less}});
  const Texture target = canvas();
  Graph graph;
  graph.begin_pass({.color = {{target}}, .depth_stencil = {.view = depth, .clear_depth = 0.25F}});
  draw_quad(graph, writes, {row_at(0), kBlue, 1});
  draw_quad(graph, writes, {row_at(1), kBlue, 0.25});
  graph.end_pass();
  graph.begin_pass({.color = {{target}}, .depth_stencil = {.view = depth, .read_only = true}});
  graph.draw(shows, {.count = 3, .bind = {depth, sampler()}});
  graph.end_pass();
  graph.begin_pass({.depth_stencil = {.view = depth, .clear_depth = 0.0F}});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(target), "RRRR BBBB .... ....");
}

TEST_P(GraphicsDepthStencil, AShadowMapIsRenderedToEachLayerOfAnArray) {
  const Texture cascades = texture(
      {.format = Format::depth32float, .size = {2, 2, 3}, .dimension = Dimension::d2_array});
  const RenderPipeline writes = must(device_.create_render_pipeline(
      {.vertex = shader("quad"), .depth_stencil = {Format::depth32float, Compare::less, true}}));
  Graph graph;
  for (const std::uint32_t layer : {2, 0}) {
    graph.begin_pass({.depth_stencil = {.view = cascades.layer(layer), .clear_depth = 1.0F}});
    draw_quad(graph, writes, {.box = {-1, 1, 1, 0}, .depth = layer == 0 ? 0.25F : 0.75F});
    graph.end_pass();
  }
  run(graph);
  const std::vector<Vec4> points{{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {0, 0.9F, 2}};
  EXPECT_EQ(channel(probe("array", {{cascades, sampler()}}, points), 0),
            (Numbers{0.25, 0, 0.75, 1}));
}

TEST_P(GraphicsDepthStencil, StencilIsComparedInEachWayUnderItsMask) {
  const Texture stencil = canvas(kBoth);
  for (std::size_t i = 0; i < kPassing.size(); ++i) {
    DepthStencilState state = on_both_faces({static_cast<Compare>(i)});
    state.stencil_read_mask = 0x0F;
    const RenderPipeline tests = pipeline({.depth_stencil = state});
    const auto draws = [&](Graph& graph) {
      draw_quad(graph, tests, {column_at(0)}, {.stencil_reference = 0xF4});
      draw_quad(graph, tests, {column_at(1)}, {.stencil_reference = 0x15});
      draw_quad(graph, tests, {column_at(2)}, {.stencil_reference = 0x06});
    };
    EXPECT_EQ(painted(draws, {.view = stencil, .clear_stencil = 0x85}), rows_of(kPassing[i])) << i;
  }
}

TEST_P(GraphicsDepthStencil, EachStencilOperationDoesWhatItsNameSays) {
  using enum StencilOp;
  const Texture stencil = canvas(kBoth);
  const RenderPipeline sets = pipeline({.depth_stencil = on_both_faces({.pass = replace})});
  const auto after = [&](StencilOp op, std::uint8_t write_mask = 0xFF) {
    DepthStencilState state = on_both_faces({.pass = op});
    state.stencil_write_mask = write_mask;
    painted(
        [&](Graph& graph) {
          draw_quad(graph, sets, {column_at(1)}, {.stencil_reference = 100});
          draw_quad(graph, sets, {column_at(2)}, {.stencil_reference = 255});
          draw_quad(graph, pipeline({.depth_stencil = state}), {}, {.stencil_reference = 7});
        },
        {.view = stencil, .clear_stencil = 0});
    return part_of(stencils_of(stencil), 0, 3);
  };
  EXPECT_EQ(after(keep), (Numbers{0, 100, 255}));
  EXPECT_EQ(after(zero), (Numbers{0, 0, 0}));
  EXPECT_EQ(after(replace), (Numbers{7, 7, 7}));
  EXPECT_EQ(after(increment_clamp), (Numbers{1, 101, 255}));
  EXPECT_EQ(after(decrement_clamp), (Numbers{0, 99, 254}));
  EXPECT_EQ(after(invert), (Numbers{255, 155, 0}));
  EXPECT_EQ(after(increment_wrap), (Numbers{1, 101, 0}));
  EXPECT_EQ(after(decrement_wrap), (Numbers{255, 99, 254}));
  EXPECT_EQ(after(invert, 0x0F), (Numbers{15, 107, 240}));
}

TEST_P(GraphicsDepthStencil, EachFaceHasItsOwnOperationForEachOutcome) {
  using enum StencilOp;
  const Texture both = canvas(kBoth);
  const RenderPipeline faces = pipeline(
      {.depth_stencil = {.format = kBoth,
                         .compare = Compare::less,
                         .stencil_front = {Compare::less, zero, replace, increment_wrap},
                         .stencil_back = {Compare::greater, invert, decrement_wrap, keep}}});
  // By column, the stencil test fails, the depth test fails, and both pass.
  const auto draws = [&](Graph& graph) {
    for (const bool front : {true, false}) {
      for (const int x : {0, 1, 2}) {
        const Vec4 box = box_at(static_cast<float>(x), front ? 0 : 1, 1, 1);
        const std::uint8_t reference = (x != 0) == front ? 5 : 20;
        draw_quad(graph, faces,
                  {.box = front ? box : mirrored(box), .depth = x == 1 ? 0.75F : 0.25F},
                  {.stencil_reference = reference});
      }
    }
  };
  EXPECT_EQ(painted(draws, {.view = both, .clear_depth = 0.5F, .clear_stencil = 10}),
            "..W. ..W. .... ....");
  EXPECT_EQ(part_of(stencils_of(both), 0, 8), (Numbers{0, 5, 11, 10, 245, 9, 10, 10}));
}

TEST_P(GraphicsDepthStencil, ClearingOneAspectKeepsTheOther) {
  const Texture both = canvas(kBoth);
  const auto after = [&](std::optional<float> depth, std::optional<std::uint8_t> stencil) {
    DepthStencilState inert = on_both_faces({Compare::less});
    inert.stencil_write_mask = 0;
    painted([&](Graph& graph) { draw_quad(graph, pipeline({.depth_stencil = inert}), {}); },
            {both, depth, stencil});
    return Numbers{depths_of(both)[5], stencils_of(both)[5]};
  };
  EXPECT_TRUE(all_near(after(0.25F, 3), {0.25, 3}, 1e-6));
  EXPECT_TRUE(all_near(after(0.75F, {}), {0.75, 3}, 1e-6));
  EXPECT_TRUE(all_near(after({}, 4), {0.75, 4}, 1e-6));
}

TEST_P(GraphicsDepthStencil, StencilAloneMasksADraw) {
  if (!support(Format::stencil8).target) GTEST_SKIP() << "the device lacks stencil8";
  const RenderPipeline marks =
      pipeline({.targets = {{.format = Format::rgba8unorm, .write_mask = WriteMask::none}},
                .depth_stencil = {.format = Format::stencil8,
                                  .stencil_front = {.pass = StencilOp::invert}}});
  const RenderPipeline masked =
      pipeline({.depth_stencil = {.format = Format::stencil8, .stencil_front = {Compare::less}}});
  const auto draws = [&](Graph& graph) {
    draw_quad(graph, marks, {row_at(1)});
    draw_quad(graph, marks, {column_at(2)});
    draw_quad(graph, masked, {.color = kGreen});
  };
  EXPECT_EQ(painted(draws, {canvas(Format::stencil8)}), "..G. GG.G ..G. ..G.");
}

TEST_P(GraphicsDepthStencil, BothAspectsOfAReadOnlyTransientAreSampledWhileItsStencilMasks) {
  SKIP_WITHOUT(capability::texture_views);
  const RenderPipeline marks = must(device_.create_render_pipeline(
      {.vertex = shader("quad"),
       .depth_stencil = {
           .format = kBoth, .write = true, .stencil_front = {.pass = StencilOp::replace}}}));
  const RenderPipeline lights = pipeline(
      {.fragment = shader("both_aspects"), .depth_stencil = on_both_faces({Compare::not_equal})});
  const Texture target = canvas();
  Graph graph;
  const TextureView both = graph.transient_texture("both", {kBoth, kCanvas});
  graph.begin_pass({.depth_stencil = {both, 1.0F, 0}});
  draw_quad(graph, marks, {.box = column_at(1), .depth = 0}, {.stencil_reference = 1});
  draw_quad(graph, marks, {column_at(2)}, {.stencil_reference = 7});
  graph.end_pass();
  graph.begin_pass({.color = {{target}}, .depth_stencil = {.view = both, .read_only = true}});
  draw_quad(graph, lights, {},
            {.bind = {{both, sampler()}, {both.view({.aspect = Aspect::stencil}), sampler()}},
             .stencil_reference = 7});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(target), rows_of("RG.R"));
}

TEST_P(GraphicsDepthStencil, APrePassWithoutAFragmentShaderLeavesColourAndFindsEqualDepths) {
  const Format format = Format::depth32float;
  const RenderPipeline early =
      must(device_.create_render_pipeline({.vertex = shader("quad"),
                                           .targets = {{Format::rgba8unorm}},
                                           .depth_stencil = {format, Compare::greater, true}}));
  const RenderPipeline late = pipeline({.depth_stencil = {format, Compare::equal}});
  // Depth is reversed by the viewport.
  const DrawDesc reversed{.viewport = Viewport{0, 0, 4, 4, 1, 0}};
  const Quad nearer{box_at(0, 0, 2, 4), kRed, 0.25};
  const Quad farther{box_at(1, 0, 3, 4), kBlue, 0.75};
  const auto draws = [&](Graph& graph) {
    for (const Quad& quad : {nearer, farther}) draw_quad(graph, early, quad, reversed);
    draw_quad(graph, late, {box_at(0, 0, 3, 4), kBlue, farther.depth}, reversed);
  };
  EXPECT_EQ(painted(draws, {canvas(format), 0.0F}), rows_of("..B."));
}

}  // namespace
}  // namespace halyard::test
