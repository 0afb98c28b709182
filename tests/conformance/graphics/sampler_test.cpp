#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsSamplers);

/// Filters work with as few as eight bits of a fraction.
constexpr double kFilterTolerance = 0.01;

TEST_P(GraphicsSamplers, KeepToTheMinimumLodThatAShaderGives) {
  SKIP_WITHOUT(capability::texture_min_lod);
  const Texture mips = texture({.format = Format::rgba8unorm,
                                .size = {4, 1},
                                .mips = 3,
                                .data = bytes_of(texels_of("RRRR GG B"))});
  const RenderPipeline clamping =
      pipeline({.vertex = shader("cover"), .fragment = shader("least_lod")});
  EXPECT_EQ(drawn(clamping, {.count = 3, .bind = {{mips, sampler()}}}), rows_of("GGGG"));
}

TEST_P(GraphicsSamplers, ReadTheirBorderOutsideATexture) {
  SKIP_WITHOUT(capability::border_color);
  const Texture red = sketched("R");
  const auto seen = [&](BorderColor color) {
    const Sampler how = sampler({.address_u = AddressMode::clamp_to_border, .border_color = color});
    return probe("2d", {{red, how}}, {{1.5, 0.5}, {0.5, 1.5}});
  };
  EXPECT_EQ(seen(BorderColor::transparent_black), (Numbers{0, 0, 0, 0, 1, 0, 0, 1}));
  EXPECT_EQ(seen(BorderColor::opaque_black), (Numbers{0, 0, 0, 1, 1, 0, 0, 1}));
  EXPECT_EQ(seen(BorderColor::opaque_white), (Numbers{1, 1, 1, 1, 1, 0, 0, 1}));

  const Sampler shadows = sampler({.address_u = AddressMode::clamp_to_border,
                                   .compare = Compare::less,
                                   .border_color = BorderColor::opaque_white});
  const Numbers lit = probe("shadow", {{canvas(Format::depth32float), shadows}},
                            {{1.5, 0.5, 0.5}, {0.5, 0.5, 0.5}});
  EXPECT_EQ(channel(lit, 0), (Numbers{1, 0}));

  const Sampler edged = sampler({.label = "edged", .address_w = AddressMode::clamp_to_border});
  Graph graph;
  graph.dispatch(
      kernel("probe_uint"),
      {.bind = {zeroed("points", 16), zeroed("seen", 16), {canvas(Format::r32uint), edged}}});
  EXPECT_ERROR(verdict_on(graph), binding_mismatch, "edged", "border");
}

TEST_P(GraphicsSamplers, AddTheirBiasToTheLod) {
  SKIP_WITHOUT(capability::lod_bias);
  const Texture mips = texture({.format = Format::rgba8unorm,
                                .size = {8, 1},
                                .mips = 4,
                                .data = bytes_of(texels_of("RRRRRRRR GGGG BB W"))});
  const RenderPipeline showing = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  const auto seen = [&](const SamplerDesc& desc) {
    return drawn(showing, {.count = 3, .bind = {mips, sampler(desc)}});
  };
  EXPECT_EQ(seen({}), rows_of("GGGG"));
  EXPECT_EQ(seen({.lod_bias = -1}), rows_of("RRRR"));
  EXPECT_EQ(seen({.lod_bias = 1}), rows_of("BBBB"));
  EXPECT_EQ(seen({.lod_bias = 1e6}), rows_of("WWWW"));
  EXPECT_EQ(seen({.max_lod = 2, .lod_bias = 2}), rows_of("BBBB"));
}

TEST_P(GraphicsSamplers, NeedCapabilitiesForABorderAndABias) {
  reopen({.disable = {"border-color", "lod-bias"}});
  EXPECT_ERROR(device_.create_sampler({.address_v = AddressMode::clamp_to_border}), unsupported,
               "border-color");
  EXPECT_ERROR(device_.create_sampler({.lod_bias = 1}), unsupported, "lod-bias");
}

TEST_P(GraphicsSamplers, FilterWhenMagnifyingMinifyingAndBetweenMips) {
  // Zero and one side by side in the first two mips, and 0.2 in the last.
  const Texture ramp = texture({.format = Format::r8unorm,
                                .size = {4, 1},
                                .mips = 3,
                                .data = bytes_of(Octets{0, 0, 255, 255, 0, 255, 51})});
  const auto seen = [&](const SamplerDesc& desc) {
    const std::vector<Vec4> points{{0.4375, 0, 0, -1}, {0.375, 0, 0, 1}, {0.75, 0, 0, 1.25}};
    return channel(probe("2d", {{ramp, sampler(desc)}}, points), 0);
  };
  EXPECT_TRUE(all_near(seen({}), {0, 0, 1}, kFilterTolerance));
  EXPECT_TRUE(all_near(seen({.mag_filter = Filter::linear}), {0.25, 0, 1}, kFilterTolerance));
  EXPECT_TRUE(all_near(seen({.min_filter = Filter::linear}), {0, 0.25, 1}, kFilterTolerance));
  EXPECT_TRUE(all_near(seen({.mip_filter = Filter::linear}), {0, 0, 0.8}, 0.05));
  EXPECT_TRUE(all_near(seen({.min_lod = 2}), {0.2, 0.2, 0.2}, kFilterTolerance));
  EXPECT_TRUE(
      all_near(seen({.mag_filter = Filter::linear, .max_lod = 0}), {0.25, 0, 1}, kFilterTolerance));
}

TEST_P(GraphicsSamplers, AddressEachAxisInItsOwnMode) {
  // Each texel holds its own coordinates.
  Octets texels;
  for (std::uint8_t i = 0; i < 64; ++i) {
    for (const int coordinate : {i % 4, i / 4 % 4, i / 16, 0}) {
      texels.push_back(static_cast<std::uint8_t>(coordinate * 85));
    }
  }
  const Texture volume = texture({.format = Format::rgba8unorm,
                                  .size = {4, 4, 4},
                                  .dimension = Dimension::d3,
                                  .data = bytes_of(texels)});
  // What lies at texels 5 and -2, in thirds.
  constexpr std::array kModes{AddressMode::clamp_to_edge, AddressMode::repeat,
                              AddressMode::mirror_repeat};
  constexpr std::array kBeyond{3 / 3.0, 1 / 3.0, 2 / 3.0};
  constexpr std::array kBefore{0 / 3.0, 2 / 3.0, 1 / 3.0};
  for (std::size_t u = 0; u < 3; ++u) {
    const std::size_t v = (u + 1) % 3;
    const std::size_t w = (u + 2) % 3;
    const Sampler how =
        sampler({.address_u = kModes[u], .address_v = kModes[v], .address_w = kModes[w]});
    EXPECT_TRUE(all_near(
        probe("3d", {{volume, how}}, {{1.375, 1.375, 1.375}, {-0.375, -0.375, -0.375}}),
        {kBeyond[u], kBeyond[v], kBeyond[w], 0, kBefore[u], kBefore[v], kBefore[w], 0}, 1e-3));
  }
}

TEST_P(GraphicsSamplers, CompareTheReferenceWithTheTexel) {
  const Texture depth = texture({.format = Format::depth32float, .size = {2, 1}});
  const RenderPipeline write = must(device_.create_render_pipeline(
      {.vertex = shader("quad"),
       .depth_stencil = {.format = Format::depth32float, .write = true}}));
  Graph graph;
  graph.begin_pass({.depth_stencil = {.view = depth, .clear_depth = 1.0F}});
  draw_quad(graph, write, {.box = {-1, 1, 0, -1}, .depth = 0.5});
  graph.end_pass();
  run(graph);

  const auto passes = [&](Compare compare) {
    const std::vector<Vec4> points{{0, 0, 0.25}, {0, 0, 0.5}, {0, 0, 0.75}};
    return channel(probe("shadow", {{depth, sampler({.compare = compare})}}, points), 0);
  };
  EXPECT_EQ(passes(Compare::never), (Numbers{0, 0, 0}));
  EXPECT_EQ(passes(Compare::less), (Numbers{1, 0, 0}));
  EXPECT_EQ(passes(Compare::equal), (Numbers{0, 1, 0}));
  EXPECT_EQ(passes(Compare::less_equal), (Numbers{1, 1, 0}));
  EXPECT_EQ(passes(Compare::greater), (Numbers{0, 0, 1}));
  EXPECT_EQ(passes(Compare::not_equal), (Numbers{1, 0, 1}));
  EXPECT_EQ(passes(Compare::greater_equal), (Numbers{0, 1, 1}));
  EXPECT_EQ(passes(Compare::always), (Numbers{1, 1, 1}));

  const Sampler soft = sampler(
      {.mag_filter = Filter::linear, .min_filter = Filter::linear, .compare = Compare::less});
  EXPECT_NEAR(probe("shadow", {{depth, soft}}, {{0.5, 0.5, 0.75}})[0], 0.5, kFilterTolerance);
}

TEST_P(GraphicsSamplers, AnisotropyKeepsDetailAcrossALongFootprint) {
  // The first mip is one throughout, and the others are zero.
  const Texture mips = texture({.format = Format::r8unorm,
                                .size = {32, 32},
                                .mips = kAll,
                                .data = bytes_of(Octets(1024, 255))});
  const auto seen = [&](std::uint32_t anisotropy) {
    const Sampler how = sampler({.mag_filter = Filter::linear,
                                 .min_filter = Filter::linear,
                                 .mip_filter = Filter::linear,
                                 .anisotropy = anisotropy});
    // A pixel is four texels wide and one high. Some drivers ignore anisotropy in textureGrad.
    const Texture target = texture({.format = Format::r8unorm, .size = {8, 32}});
    Graph graph;
    begin_clearing(graph, target);
    graph.draw(pipeline({.vertex = shader("cover"),
                         .fragment = shader("show"),
                         .targets = {{Format::r8unorm}}}),
               {.count = 3, .bind = {mips, how}});
    graph.end_pass();
    run(graph);
    return octets_of(target)[8 * 16 + 4] / 255.0;
  };
  EXPECT_NEAR(seen(1), 0, kFilterTolerance);
  // More than the device has is lowered.
  const double sharpest = seen(1000);
  EXPECT_TRUE(limits().max_anisotropy < 4 || sharpest > 0.5) << sharpest;
}

TEST_P(GraphicsSamplers, MayOutnumberWhatADriverAllowsIfTheirSettingsRepeat) {
  std::vector<Sampler> samplers;
  samplers.reserve(40000);
  while (samplers.size() < 40000) samplers.push_back(sampler({.address_u = AddressMode::repeat}));
  samplers.erase(samplers.begin(), samplers.end() - 1);
  EXPECT_EQ(probe("2d", {{sketched("RG"), samplers[0]}}, {{1.25}}), (Numbers{1, 0, 0, 1}));
}

}  // namespace
}  // namespace halyard::test
