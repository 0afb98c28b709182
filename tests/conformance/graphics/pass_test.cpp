// The colour targets of a pass: which they are, and what is found and left in them.
#include <algorithm>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsPasses);

TEST_P(GraphicsPasses, KeepOrClearWhatIsInATarget) {
  const auto after = [&](ColorAttachment attachment) {
    const Texture target = sketched("RRRR GGGG BBBB YYYY");
    attachment.view = target;
    Graph graph;
    graph.begin_pass({.color = {attachment}});
    draw_quad(graph, pipeline(), {.box = column_at(1)}, {.scissor = Scissor{0, 0, 4, 3}});
    graph.end_pass();
    run(graph);
    return sketch_of(target);
  };
  EXPECT_EQ(after({}), "RWRR GWGG BWBB YYYY");
  EXPECT_EQ(after({.clear = Color{0, 1, 1, 1}}), "CWCC CWCC CWCC CCCC");
  EXPECT_EQ(after({.clear = Color{7, -7, 1, 1}, .load = Load::undefined}), "MWMM MWMM MWMM MMMM");
}

TEST_P(GraphicsPasses, ClearAllOfATargetWhateverTheLastDrawLeftSet) {
  const Texture first = canvas();
  const Texture second = canvas();
  const RenderPipeline only_red =
      pipeline({.targets = {{.format = Format::rgba8unorm, .write_mask = WriteMask::red}}});
  Graph graph;
  graph.begin_pass({.color = {{.view = first, .clear = Color{0, 0, 0, 1}}}});
  draw_quad(graph, only_red, {}, {.scissor = Scissor{0, 0, 1, 1}});
  graph.end_pass();
  graph.begin_pass({.color = {{.view = second, .clear = Color{0, 0, 1, 1}}}});
  graph.end_pass();
  graph.copy(first, second, {.to = {2, 3}, .size = {2, 1}});
  run(graph);
  EXPECT_EQ(sketch_of(second), "BBBB BBBB BBBB BBRK");
}

TEST_P(GraphicsPasses, LeaveOtherLayersAloneWhenTheyDiscardOrIgnoreOne) {
  const Texture layers = texture({.format = Format::rgba8unorm,
                                  .size = {1, 1, 3},
                                  .dimension = Dimension::d2_array,
                                  .data = bytes_of(texels_of("RGB"))});
  Graph graph;
  graph.begin_pass({.color = {{.view = layers.layer(1), .store = Store::discard}}});
  draw_quad(graph, pipeline(), {.color = kRed});
  graph.end_pass();
  graph.begin_pass({.color = {{.view = layers.layer(1), .load = Load::undefined}}});
  draw_quad(graph, pipeline(), {});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(layers), "R W B");
}

TEST_P(GraphicsPasses, TakeAnyMipLayerOrSliceAsATarget) {
  for (const Dimension dimension : {Dimension::d2_array, Dimension::cube, Dimension::d3}) {
    HostTexture host({Format::rgba8unorm, {8, 8, 6}, dimension, 3}, 1);
    const Texture image = texture_like(host, TextureUsage::target);
    const auto attachment = [&](std::uint32_t z) {
      return dimension == Dimension::d3 ? ColorAttachment{.view = image.mip(1), .slice = z}
                                        : ColorAttachment{image.view({.first_mip = 1}).layer(z)};
    };
    Graph graph;
    graph.begin_pass({.color = {attachment(2)}});
    draw_quad(graph, pipeline(), {.box = box_at(1, 0, 2, 1), .color = kRed});
    graph.end_pass();
    host.write({1, {1, 0, 2}, {2, 1}}, texels_of("RR"));
    // The slices of a mip have one layout between them, and still keep their texels.
    ColorAttachment cleared = attachment(1);
    cleared.clear = Color{0, 0, 1, 1};
    cleared.load = Load::undefined;
    graph.begin_pass({.color = {cleared}});
    graph.end_pass();
    host.write({1, {0, 0, 1}, kCanvas}, texels_of(rows_of("BBBB")));
    run(graph);
    EXPECT_TRUE(matches(image, host));
  }
}

TEST_P(GraphicsPasses, WriteSeveralTargetsOfDifferentFormats) {
  const std::array targets{canvas(), canvas(), canvas(Format::r32uint)};
  Graph graph;
  graph.begin_pass({.color = {{.view = targets[0], .clear = Color{}},
                              {.view = targets[1], .clear = Color{0, 0, 1, 1}},
                              {.view = targets[2], .clear = Color{99}}}});
  draw_quad(graph,
            pipeline({.fragment = shader("paint_three"),
                      .targets = {{Format::rgba8unorm}, {Format::rgba8unorm}, {Format::r32uint}}}),
            {.box = box_at(1, 1, 2, 2), .color = kRed});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(targets[0]), ".... .RR. .RR. ....");
  EXPECT_EQ(sketch_of(targets[1]), "BBBB BGGB BGGB BBBB");
  EXPECT_EQ(words_of(targets[2]),
            (Words{99, 99, 99, 99, 99, 11, 12, 99, 99, 21, 22, 99, 99, 99, 99, 99}));
}

TEST_P(GraphicsPasses, IgnoreOutputsThatHaveNoTarget) {
  const RenderPipeline three = pipeline({.fragment = shader("paint_three")});
  EXPECT_EQ(painted([&](Graph& graph) { draw_quad(graph, three, {.color = kRed}); }),
            rows_of("RRRR"));
}

TEST_P(GraphicsPasses, LeaveTargetsThatHaveNoOutput) {
  SKIP_WITHOUT(capability::independent_blend);
  const std::uint32_t count = std::min(limits().max_color_targets, kMaxColorTargets);
  const Texture layers = texture({.format = Format::rgba8unorm,
                                  .size = {1, 1, count},
                                  .dimension = Dimension::d2_array,
                                  .data = bytes_of(Words(count, texels_of("B")[0]))});
  std::vector<ColorAttachment> attachments(count);
  for (std::uint32_t i = 0; i < count; ++i) attachments[i].view = layers.layer(i);
  Graph graph;
  graph.begin_pass({.color = attachments});
  draw_quad(graph, pipeline({.targets = std::vector(count, ColorTarget{Format::rgba8unorm})}), {});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(words_of(layers), texels_of('W' + std::string(count - 1, 'B')));
}

TEST_P(GraphicsPasses, KeepTheOrderOfTheirDraws) {
  const std::array pipelines{pipeline(), pipeline({.baked = true})};
  const std::array colors{kRed, kGreen, kBlue, kWhite};
  const auto staircase = [&](Graph& graph) {
    for (std::size_t i = 0; i < 4; ++i) {
      draw_quad(graph, pipelines[i % 2], {box_at(static_cast<float>(i), 0, 4, 4), colors[i]});
    }
  };
  EXPECT_EQ(painted(staircase), rows_of("RGBW"));
}

TEST_P(GraphicsPasses, MayBeAsWideAsTheDeviceAllows) {
  const std::uint32_t width = limits().max_texture_size;
  const Texture target = texture({.format = Format::rgba8unorm, .size = {width, 1}});
  Graph graph;
  begin_clearing(graph, target);
  draw_quad(graph, pipeline(), {}, {.scissor = Scissor{width - 2, 0, 2, 1}});
  graph.end_pass();
  run(graph);
  EXPECT_SAME(words_of(target), texels_of(std::string(width - 2, '.') + "WW"));
}

TEST_P(GraphicsPasses, TakeTwoSlicesOfOneVolumeAtOnce) {
  const Texture volume = texture({"volume", Format::rgba8unorm, {1, 1, 3}, Dimension::d3});
  Graph graph;
  graph.begin_pass({.color = {{.view = volume, .slice = 2}, {.view = volume, .slice = 0}}});
  draw_quad(graph,
            pipeline({.fragment = shader("paint_three"),
                      .targets = {{Format::rgba8unorm}, {Format::rgba8unorm}}}),
            {.color = kRed});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(volume), "G . R");
}

}  // namespace
}  // namespace halyard::test
