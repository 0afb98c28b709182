// Views whose format or dimension is not their texture's.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsViews);

constexpr Format kLinear = Format::rgba8unorm;
constexpr Format kSrgb = Format::rgba8unorm_srgb;
constexpr TextureShape kTwoFaced{.format = kLinear, .size = kCanvas, .view_format = kSrgb};
constexpr TextureDesc kTwoFacedDesc{
    .label = "two-faced", .format = kLinear, .size = kCanvas, .view_format = kSrgb};

static_assert(srgb_counterpart(kLinear) == kSrgb && srgb_counterpart(kSrgb) == kLinear);
static_assert(srgb_counterpart(Format::rgba8snorm) == Format::none &&
              srgb_counterpart(Format::none) == Format::none);

Numbers first_texel(const Octets& texels) { return {texels.begin(), texels.begin() + 4}; }

TEST_P(GraphicsViews, AreSampledInTheirOwnFormat) {
  SKIP_WITHOUT(capability::view_formats);
  const Octets texels{0, 0, 0, 0, 0, 0, 0, 0, 188, 0, 255, 188};
  for (const Format own : {kLinear, kSrgb}) {
    const Texture image = texture({.format = own,
                                   .size = {2, 1},
                                   .mips = 2,
                                   .data = bytes_of(texels),
                                   .view_format = srgb_counterpart(own)});
    const auto seen_as = [&](Format format) {
      return probe("2d", {{image.view({.format = format}).mip(1), sampler()}}, centres_of({}));
    };
    EXPECT_TRUE(all_near(seen_as(kSrgb), {0.503, 0, 1, 0.737}, 4e-3));
    EXPECT_TRUE(all_near(seen_as(kLinear), {0.737, 0, 1, 0.737}, 4e-3));
  }
}

TEST_P(GraphicsViews, AreClearedAndDrawnInTheirOwnFormatAsTexturesSlotsAndTransients) {
  SKIP_WITHOUT(capability::view_formats);
  const Texture fixed = texture(kTwoFacedDesc);
  const Texture given = texture(kTwoFacedDesc);
  const Texture copied = canvas();
  Graph graph;
  const TextureSlot slot = graph.texture_slot("slot", kTwoFaced);
  // This one must not lend its texture, which cannot have such views, to the next.
  begin_clearing(graph, graph.transient_texture("plain", {kLinear, kCanvas}));
  graph.end_pass();
  const TextureView transient = graph.transient_texture("transient", kTwoFaced);
  const RenderPipeline greens =
      pipeline({.targets = {{.format = kSrgb, .write_mask = WriteMask::green}}});
  for (const TextureView& target : {TextureView(fixed), TextureView(slot), transient}) {
    graph.begin_pass({.color = {{target.view({.format = kSrgb}), Color{0.5, 0, 0, 0.5}}}});
    draw_quad(graph, greens, {.color = {0, 0.25, 0, 0}});
    graph.end_pass();
  }
  graph.copy(transient.view({.format = kSrgb}), copied);
  run(graph, {{slot, given}});
  for (const Texture& each : {fixed, given, copied}) {
    EXPECT_TRUE(all_near(first_texel(octets_of(each)), {188, 137, 0, 128}, 1));
  }
}

TEST_P(GraphicsViews, AreResolvedInTheirOwnFormat) {
  SKIP_WITHOUT(capability::view_formats);
  const Texture resolved = texture(kTwoFacedDesc);
  const Texture samples = canvas(kSrgb, 4);
  Graph graph;
  graph.begin_pass(
      {.color = {{samples, Color{0.5, 0.25, 0, 0.5}, resolved.view({.format = kSrgb})}}});
  graph.end_pass();
  run(graph);
  EXPECT_TRUE(all_near(first_texel(octets_of(resolved)), {188, 137, 0, 128}, 1));
  graph.clear();
  graph.begin_pass({.color = {{samples, Color{}, resolved}}});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "two-faced", "one format");
}

TEST_P(GraphicsViews, HaveOnlyAFormatThatWasDeclared) {
  EXPECT_ERROR(device_.create_texture({.format = kLinear, .view_format = Format::r32uint}),
               invalid_argument, "r32uint", "sRGB");
  EXPECT_EQ(texture({.format = kLinear, .view_format = kLinear}).shape().view_format, Format::none);
  const auto begun = [&](const PassDesc& pass) {
    Graph graph;
    graph.begin_pass(pass);
    graph.end_pass();
    return verdict_on(graph);
  };
  EXPECT_OK(begun({.color = {{canvas().view({.format = kLinear})}}}));
  EXPECT_ERROR(begun({.color = {{canvas().view({.format = kSrgb})}}}), invalid_argument, "canvas",
               "view_format");
  SKIP_WITHOUT(capability::view_formats);
  const Texture image = texture(kTwoFacedDesc);
  EXPECT_ERROR(begun({.color = {{image}, {image.view({.format = kSrgb})}}}), overlap, "two-faced");

  Graph graph;
  const TextureSlot demanding = graph.texture_slot("demanding", kTwoFaced);
  const TextureSlot modest = graph.texture_slot("modest", {kLinear, kCanvas});
  graph.copy(demanding, modest);
  EXPECT_OK(device_.submit(graph, {{demanding, texture(kTwoFacedDesc)}, {modest, image}}));
  EXPECT_ERROR(device_.submit(graph, {{demanding, canvas()}, {modest, image}}), binding_mismatch,
               "demanding", "view format");
}

TEST_P(GraphicsViews, SeeLayersOfASquareArrayAsCubes) {
  SKIP_WITHOUT(capability::cube_views);
  Octets numbers(13);
  for (std::size_t layer = 0; layer < numbers.size(); ++layer)
    numbers[layer] = static_cast<std::uint8_t>(layer);
  const Texture layers = texture({.format = Format::r8unorm,
                                  .size = {1, 1, 13},
                                  .dimension = Dimension::d2_array,
                                  .data = bytes_of(numbers)});
  const auto seen = [&](std::string_view as, const ViewDesc& part,
                        const std::vector<Vec4>& points) {
    Numbers reds = channel(probe(as, {{layers.view(part), sampler()}}, points), 0);
    for (double& red : reds) red *= 255;
    return reds;
  };
  EXPECT_TRUE(
      all_near(seen("cube", {.first_layer = 2, .layers = 6}, {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}),
               {2, 5, 7}, 0.1));
  SKIP_WITHOUT(capability::cube_arrays);
  EXPECT_TRUE(all_near(seen("cube_array", {.first_layer = 1}, {{-1, 0, 0, 0}, {0, 0, 1, 1}}),
                       {2, 11}, 0.1));
}

TEST_P(GraphicsViews, NeedCapabilitiesToReinterpret) {
  reopen({.disable = {"view-formats", "cube-views", "reinterpreting-copy"}});
  EXPECT_ERROR(device_.create_texture(kTwoFacedDesc), unsupported, "view-formats");
  Graph graph;
  graph.copy(canvas(), canvas(kSrgb));
  EXPECT_ERROR(verdict_on(graph), unsupported, "reinterpreting-copy");
  graph.clear();
  const TextureView layers =
      graph.transient_texture("layers", {kLinear, {1, 1, 6}, Dimension::d2_array});
  graph.dispatch(kernel("probe_cube"),
                 {.bind = {zeroed("points", 16), zeroed("seen", 16), {layers, sampler()}}});
  EXPECT_ERROR(verdict_on(graph), unsupported,
               has(capability::texture_views) ? "cube-views" : "texture-views");
}

}  // namespace
}  // namespace halyard::test
