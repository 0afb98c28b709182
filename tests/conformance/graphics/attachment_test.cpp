// Gaps among colour attachments, the aspects of a depth-stencil attachment, and its resolve.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

class GraphicsAttachments : public GraphicsConformance {
 protected:
  Result<> begun(const PassDesc& pass) const {
    Graph graph;
    graph.begin_pass(pass);
    graph.end_pass();
    return verdict_on(graph);
  }

  /// Resolves four samples whose depth is 0.75 and stencil 3, but 0.25 and 7 in those of `mask`.
  Texture resolved(Format format, std::uint32_t mask, DepthResolve mode) {
    Texture result = canvas(format);
    DepthStencilAttachment attachment{
        .clear_depth = 0.75F, .store = Store::discard, .resolve = result, .depth_resolve = mode};
    DepthStencilState state{.format = format, .write = true};
    if (info_of(format).stencil) {
      attachment.clear_stencil = 3;
      state.stencil_front.pass = StencilOp::replace;
    }
    Graph graph;
    attachment.view =
        graph.transient_texture("samples", {.format = format, .size = kCanvas, .samples = 4});
    graph.begin_pass({.color = {{canvas(Format::rgba8unorm, 4)}}, .depth_stencil = attachment});
    draw_quad(graph, pipeline({.depth_stencil = state, .multisample = {4, mask}}), {.depth = 0.25},
              {.stencil_reference = 7});
    graph.end_pass();
    graph.copy(result, canvas(format));  // Validation checks the barrier after the resolve.
    run(graph);
    return result;
  }
};
INSTANTIATE_TEST_SUITE_P(, GraphicsAttachments, testing::ValuesIn(devices_under_test()),
                         device_suffix);

constexpr Format kColorFormat = Format::rgba8unorm;
constexpr Format kBothAspects = Format::depth24plus_stencil8;

TEST_P(GraphicsAttachments, AGapDropsItsOutputWithoutIndependentBlending) {
  SKIP_WITHOUT(capability::target_gaps);
  for (const bool independent : {true, false}) {
    if (!independent) reopen({.disable = {"independent-blend"}});
    const Texture second = canvas();
    const Blend adds{BlendFactor::one, BlendFactor::one};
    Graph graph;
    graph.begin_pass({.color = {{}, {second, Color{0, 0, 1, 1}}, {}}});
    draw_quad(graph,
              must(device_.create_render_pipeline(completed(
                  {.fragment = shader("paint_three"), .targets = {{}, {kColorFormat, adds}}}))),
              {.box = column_at(1), .color = kRed});
    graph.end_pass();
    run(graph);
    EXPECT_EQ(sketch_of(second), rows_of("BCBB"));
  }
}

TEST_P(GraphicsAttachments, GapsMatchThePipelinesAndNeedACapabilityExceptAtTheEnd) {
  if (has(capability::target_gaps)) {
    Graph graph;
    graph.begin_pass({.color = {{}, {canvas()}}});
    draw_quad(graph, pipeline(), {});
    EXPECT_ERROR(verdict_on(graph), binding_mismatch, "colour");
  }
  reopen({.disable = {"target-gaps"}});
  EXPECT_ERROR(begun({.color = {{}, {canvas()}}}), unsupported, "target-gaps");
  EXPECT_ERROR(device_.create_render_pipeline(completed({.targets = {{}, {kColorFormat}}})),
               unsupported, "target-gaps");
  EXPECT_OK(begun({.color = {{canvas()}, {}}}));
  EXPECT_OK(device_.create_render_pipeline(completed({.targets = {{kColorFormat}, {}}})));
}

TEST_P(GraphicsAttachments, OneAspectIsKeptWhileTheOtherIsUndefinedAndDiscarded) {
  for (const bool keeps_depth : {true, false}) {
    const Texture both = canvas(kBothAspects);
    Graph graph;
    graph.begin_pass({.depth_stencil = {.view = both, .clear_depth = 0.25F, .clear_stencil = 9}});
    graph.end_pass();
    graph.begin_pass(
        {.depth_stencil = {.view = both,
                           .load = keeps_depth ? Load::keep : Load::undefined,
                           .store = keeps_depth ? Store::keep : Store::discard,
                           .stencil_load = keeps_depth ? Load::undefined : Load::keep,
                           .stencil_store = keeps_depth ? Store::discard : Store::keep}});
    graph.end_pass();
    run(graph);
    EXPECT_TRUE(keeps_depth ? all_near(depths_of(both), Numbers(16, 0.25), 1e-6)
                            : all_near(stencils_of(both), Numbers(16, 9), 0));
  }
}

TEST_P(GraphicsAttachments, AReadOnlyAspectIsSampledWhileTheOtherIsWritten) {
  SKIP_WITHOUT(capability::read_only_aspect);
  // The view that is sampled has a mip that is no target.
  const Texture both = texture({.format = kBothAspects, .size = kCanvas, .mips = 2});
  const Texture target = canvas();
  Graph graph;
  graph.begin_pass({.depth_stencil = {.view = both, .clear_depth = 1.0F}});
  graph.end_pass();
  graph.begin_pass(
      {.color = {{target}},
       .depth_stencil = {
           .view = both, .clear_stencil = 3, .read_only = true, .stencil_read_only = false}});
  const StencilFace adds{.pass = StencilOp::increment_wrap};
  graph.draw(pipeline({.vertex = shader("cover"),
                       .fragment = shader("show"),
                       .targets = {{.format = kColorFormat,
                                    .write_mask = WriteMask::red | WriteMask::alpha}},
                       .depth_stencil = {.format = kBothAspects,
                                         .compare = Compare::less,
                                         .stencil_front = adds,
                                         .stencil_back = adds}}),
             {.count = 3, .bind = {both, sampler()}});
  graph.end_pass();
  graph.copy(both, texture({.format = kBothAspects, .size = kCanvas}));
  run(graph);
  EXPECT_EQ(sketch_of(target), rows_of("RRRR"));
  EXPECT_EQ(stencils_of(both), Numbers(16, 4));
  EXPECT_EQ(depths_of(both), Numbers(16, 1));
}

TEST_P(GraphicsAttachments, OnlyTheAspectThatIsNotReadOnlyIsWrittenAndOnlyTheOtherIsSampled) {
  const auto tried = [&](DepthStencilAttachment it, DepthStencilState state,
                         bool samples_depth = false) {
    it.view = canvas(state.format = kBothAspects);
    const Texture sampled = canvas();
    Graph graph;
    graph.begin_pass({.color = {{canvas()}}, .depth_stencil = it});
    graph.draw(
        must(device_.create_render_pipeline(completed(
            {.vertex = shader("cover"), .fragment = shader("show"), .depth_stencil = state}))),
        {.count = 3, .bind = {samples_depth ? it.view : TextureView(sampled), sampler()}});
    graph.end_pass();
    return verdict_on(graph);
  };
  const DepthStencilAttachment reads_depth{.read_only = true, .stencil_read_only = false};
  const DepthStencilAttachment reads_stencil{.stencil_read_only = true};
  const DepthStencilState writes_stencil{.stencil_front = {.pass = StencilOp::zero}};
  EXPECT_OK(tried(reads_stencil, {.write = true}));
  EXPECT_ERROR(tried(reads_depth, {.write = true}), binding_mismatch, "read-only");
  EXPECT_ERROR(tried(reads_stencil, writes_stencil), binding_mismatch, "read-only");
  EXPECT_ERROR(tried(reads_stencil, {}, true), overlap, "canvas");
  EXPECT_ERROR(tried({.clear_stencil = 1, .stencil_read_only = true}, {}), invalid_argument,
               "read-only");
  reopen({.disable = {"read-only-aspect"}});
  EXPECT_OK(tried(reads_depth, writes_stencil));
  EXPECT_ERROR(tried(reads_depth, writes_stencil, true), unsupported, "read-only-aspect");
}

TEST_P(GraphicsAttachments, DepthAndStencilResolveToSampleZero) {
  SKIP_WITHOUT(capability::depth_resolve);
  for (const Format format : {Format::depth32float, kBothAspects}) {
    for (const std::uint32_t mask : {0b0001, 0b1110}) {
      const Texture result = resolved(format, mask, DepthResolve::sample_zero);
      EXPECT_TRUE(all_near(depths_of(result), Numbers(16, mask == 1 ? 0.25 : 0.75), 1e-6));
      if (format == kBothAspects) {
        EXPECT_EQ(stencils_of(result), Numbers(16, mask == 1 ? 7 : 3));
      }
    }
  }
}

TEST_P(GraphicsAttachments, DepthResolvesToItsMinimumOrMaximum) {
  SKIP_WITHOUT(capability::depth_resolve_min_max);
  EXPECT_TRUE(all_near(depths_of(resolved(kBothAspects, 0b0100, DepthResolve::min)),
                       Numbers(16, 0.25), 1e-6));
  EXPECT_TRUE(all_near(depths_of(resolved(kBothAspects, 0b1011, DepthResolve::max)),
                       Numbers(16, 0.75), 1e-6));
}

TEST_P(GraphicsAttachments, ADepthResolveTakesSamplesToATextureOfTheirFormat) {
  SKIP_WITHOUT(capability::depth_resolve);
  const auto tried = [&](DepthStencilAttachment it) {
    if (!it.view) it.view = canvas(kBothAspects, 4);
    if (!it.resolve) it.resolve = canvas(kBothAspects);
    return begun({.depth_stencil = it});
  };
  EXPECT_OK(tried({}));
  EXPECT_ERROR(tried({.view = canvas(kBothAspects)}), invalid_argument, "resolve", "samples");
  EXPECT_ERROR(tried({.resolve = canvas(Format::depth32float)}), invalid_argument, "depth32float");
  EXPECT_ERROR(tried({.read_only = true}), invalid_argument, "read-only");
  EXPECT_ERROR(tried({.depth_resolve = DepthResolve{9}}), invalid_argument, 9);
  EXPECT_ERROR(tried({.stencil_store = Store{9}}), invalid_argument, 9);
  EXPECT_ERROR(begun({.color = {{canvas()}}, .depth_stencil = {.resolve = canvas(kBothAspects)}}),
               invalid_argument, "no view");
  reopen({.disable = {"depth-resolve-min-max"}});
  EXPECT_ERROR(tried({.depth_resolve = DepthResolve::min}), unsupported, "depth-resolve-min-max");
  reopen({.disable = {"depth-resolve"}});
  EXPECT_ERROR(tried({}), unsupported, "depth-resolve");
}

}  // namespace
}  // namespace halyard::test
