#include <algorithm>

#include "conformance/graphics/scene.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsBlending);

constexpr Blend kAdditive{BlendFactor::one, BlendFactor::one};

TEST_P(GraphicsBlending, EachFactorAndOperationWorksForColourAndForAlpha) {
  constexpr Vec4 kSource{0.8F, 0.3F, 0.1F, 0.35F};
  constexpr Vec4 kConstant{0.15F, 0.9F, 0.45F, 0.55F};
  constexpr std::uint32_t kFactors = 13;
  const auto factor = [](std::uint32_t i) { return static_cast<BlendFactor>(i % kFactors); };
  // Not every API has this one as the target's factor.
  const auto for_target = [&](std::uint32_t i) {
    return factor(i) == BlendFactor::src_alpha_saturated ? BlendFactor::one : factor(i);
  };
  std::vector<ColorTarget> cases;
  cases.reserve(kFactors + 4);
  for (std::uint32_t i = 0; i < kFactors; ++i) {
    cases.push_back(
        {Format::rgba8unorm, {factor(i), for_target(i + 5)}, {factor(i + 3), for_target(i + 7)}});
  }
  for (std::uint32_t i = 0; i < 4; ++i) {
    const auto op = [](std::uint32_t n) { return static_cast<BlendOp>(1 + n % 4); };
    cases.push_back({Format::rgba8unorm,
                     {BlendFactor::dst_alpha, BlendFactor::src_alpha, op(i)},
                     {BlendFactor::one, BlendFactor::src_alpha, op(i + 1)}});
  }

  const auto count = static_cast<std::uint32_t>(cases.size());
  const Texture target = texture({.format = Format::rgba8unorm, .size = {count, 1}});
  Graph graph;
  graph.begin_pass({.color = {{.view = target, .clear = Color{0.2, 0.4, 0.6, 0.8}}}});
  for (std::uint32_t i = 0; i < count; ++i) {
    draw_quad(graph, pipeline({.targets = {cases[i]}}), {.color = kSource},
              {.scissor = Scissor{i, 0, 1, 1}, .blend_constant = kConstant});
  }
  graph.end_pass();
  run(graph);
  const Octets texels = octets_of(target);
  for (std::size_t i = 0; i < count; ++i) {
    Numbers expected;
    for (const float part : blended(cases[i], kSource, {0.2F, 0.4F, 0.6F, 0.8F}, kConstant)) {
      expected.push_back(255 * std::clamp(part, 0.0F, 1.0F));
    }
    const Octets texel = part_of(texels, 4 * i, 4);
    EXPECT_TRUE(all_near({texel.begin(), texel.end()}, expected, 2)) << "case " << i;
  }
}

TEST_P(GraphicsBlending, EachDrawHasItsOwnConstant) {
  const Blend scaled{BlendFactor::constant};
  const RenderPipeline tinted = pipeline({.targets = {{Format::rgba8unorm, scaled, scaled}}});
  const auto draws = [&](Graph& graph) {
    draw_quad(graph, tinted, {}, {.blend_constant = kRed});
    draw_quad(graph, tinted, {column_at(1)}, {.blend_constant = kBlue});
    draw_quad(graph, tinted, {column_at(2)});
  };
  EXPECT_EQ(painted(draws), rows_of("RB.R"));
}

TEST_P(GraphicsBlending, AMaskChoosesTheChannelsThatAreWritten) {
  using enum WriteMask;
  const auto draws = [&](Graph& graph) {
    float x = 0;
    for (const WriteMask mask : {red | alpha, green | blue | alpha, alpha, none}) {
      draw_quad(graph, pipeline({.targets = {{.format = Format::rgba8unorm, .write_mask = mask}}}),
                {column_at(x++)});
    }
  };
  EXPECT_EQ(painted(draws), rows_of("RCK."));
}

TEST_P(GraphicsBlending, IsLinearInAnSrgbTargetAndUnclampedInAFloatOne) {
  const auto twice = [&](Format format, const Vec4& color) {
    const Texture target = texture({.format = format});
    Graph graph;
    begin_clearing(graph, target);
    draw_quad(graph, pipeline({.targets = {{format, kAdditive, kAdditive}}}), {.color = color},
              {.instances = 2});
    graph.end_pass();
    run(graph);
    return probe("2d", {{target, sampler()}}, {{}});
  };
  EXPECT_TRUE(
      all_near(twice(Format::rgba8unorm_srgb, {0.25, 0.125, 1, 0.25}), {0.5, 0.25, 1, 0.5}, 0.015));
  if (support(Format::rgba16float).blendable) {
    EXPECT_EQ(twice(Format::rgba16float, {100, -3, 0.25, 2}), (Numbers{200, -6, 0.5, 4}));
  }
}

TEST_P(GraphicsBlending, ATargetWithoutAlphaCountsAsOpaque) {
  const Texture target = texture({.format = Format::rg8unorm});
  const Blend by_alphas{BlendFactor::src_alpha, BlendFactor::dst_alpha};
  Graph graph;
  graph.begin_pass({.color = {{.view = target, .clear = Color{0.2, 0.4, 0, 0}}}});
  draw_quad(graph, pipeline({.targets = {{Format::rg8unorm, by_alphas}}}),
            {.color = {1, 0, 0, 0.4F}});
  graph.end_pass();
  run(graph);
  const Octets texel = octets_of(target);
  EXPECT_TRUE(all_near({texel.begin(), texel.end()}, {153, 102}, 1));
}

TEST_P(GraphicsBlending, EachTargetMayHaveItsOwnEquationAndMask) {
  SKIP_WITHOUT(capability::independent_blend);
  const ColorTarget adds{Format::rgba8unorm, kAdditive};
  const ColorTarget replaces{Format::rgba8unorm};
  const ColorTarget masked{.format = Format::rgba8unorm, .write_mask = WriteMask::blue};
  const std::array targets{canvas(), canvas(), canvas(Format::r32uint)};
  const Color blue{0, 0, 1, 1};
  Graph graph;
  graph.begin_pass({.color = {{targets[0], blue}, {targets[1], blue}, {targets[2]}}});
  float x = 0;
  for (const auto& [first, second] :
       {std::pair{adds, replaces}, {replaces, adds}, {replaces, masked}}) {
    draw_quad(graph,
              pipeline({.fragment = shader("paint_three"),
                        .targets = {first, second, {Format::r32uint}}}),
              {column_at(x++), kRed});
  }
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(targets[0]), rows_of("MRRB"));
  EXPECT_EQ(sketch_of(targets[1]), rows_of("GCKB"));
  EXPECT_EQ(part_of(words_of(targets[2]), 4, 4), (Words{10, 11, 12, 0}));
}

TEST_P(GraphicsBlending, FactorsReadASecondSource) {
  SKIP_WITHOUT(capability::dual_source_blending);
  using enum BlendFactor;
  const auto blended = [&](const Blend& blend) {
    const Texture target = canvas();
    Graph graph;
    graph.begin_pass({.color = {{target, Color{0.5, 0.5, 0.5, 0.5}}}});
    draw_quad(graph,
              pipeline({.fragment = shader("two_sources"),
                        .targets = {{Format::rgba8unorm, blend, blend}}}),
              {});
    graph.end_pass();
    run(graph);
    const Octets texels = octets_of(target);
    return Numbers(texels.begin(), texels.begin() + 4);
  };
  EXPECT_TRUE(all_near(blended({src1, one_minus_src1}), {255, 204, 128, 153}, 1.5));
  EXPECT_TRUE(all_near(blended({one_minus_src1_alpha, src1_alpha}), Numbers(4, 229.5), 1.5));
  EXPECT_EQ(blended({}), Numbers(4, 255));
}

TEST_P(GraphicsBlending, ASecondSourceNeedsItsOutputOneTargetAndACapability) {
  const ColorTarget dual{Format::rgba8unorm, {BlendFactor::src1}};
  const auto created = [&](std::string_view fragment, std::vector<ColorTarget> targets) {
    return device_.create_render_pipeline(
        completed({.fragment = shader(fragment), .targets = std::move(targets)}));
  };
  if (has(capability::dual_source_blending)) {
    EXPECT_ERROR(created("paint", {dual}), binding_mismatch, "second source");
    EXPECT_ERROR(created("two_sources", {dual, {Format::rgba8unorm}}), invalid_argument,
                 "one colour target");
    EXPECT_ERROR(created("two_sources", {{Format::rgba8unorm}, dual}), binding_mismatch,
                 "second source");
  }
  reopen({.disable = {"dual-source-blending"}});
  EXPECT_ERROR(created("paint", {dual}), unsupported, "dual-source-blending");
  EXPECT_ERROR(created("two_sources", {}), unsupported, "dual-source-blending");
}

}  // namespace
}  // namespace halyard::test
