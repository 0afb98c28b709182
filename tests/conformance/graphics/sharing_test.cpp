// How render pipelines share native ones, when those are built, and what changing state costs.
#include <algorithm>
#include <future>
#include <latch>
#include <thread>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsSharing);

/// A state in which every piece has an effect.
RenderPipelineDesc busy_state() {
  const StencilFace face{Compare::less_equal, StencilOp::zero};
  return completed(
      {.primitive = {Topology::triangle_strip, Cull::back},
       .targets = {{Format::rgba8unorm, {BlendFactor::src_alpha}}},
       .depth_stencil = {Format::depth24plus_stencil8, Compare::less, true, {1}, face, face},
       .multisample = {4}});
}

/// A change of one piece of busy_state, and the capability that makes it free.
struct Change {
  std::string_view capability;
  void (*make)(RenderPipelineDesc&);
  std::string_view needs = capability::graphics;
};

std::vector<Change> single_changes() {
  using namespace capability;
  using Desc = RenderPipelineDesc;
  // clang-format off
  return {
      {dynamic_cull_mode, [](Desc& d) { d.primitive.cull = Cull::none; }},
      {dynamic_front_face, [](Desc& d) { d.primitive.front_face = FrontFace::cw; }},
      {dynamic_topology, [](Desc& d) { d.primitive.topology = Topology::triangle_list; }},
      {dynamic_primitive_restart, [](Desc& d) { d.primitive.restart = true; }},
      {dynamic_polygon_mode, [](Desc& d) { d.primitive.polygon_mode = PolygonMode::line; }, wireframe},
      {dynamic_depth_clamp, [](Desc& d) { d.primitive.depth_clamp = true; }, depth_clamp},
      {dynamic_depth_write, [](Desc& d) { d.depth_stencil.write = false; }},
      {dynamic_depth_compare, [](Desc& d) { d.depth_stencil.compare = Compare::greater; }},
      {dynamic_depth_bias, [](Desc& d) { d.depth_stencil.bias.slope = 2; }},
      {dynamic_stencil_ops, [](Desc& d) { d.depth_stencil.stencil_front.fail = StencilOp::invert; }},
      {dynamic_stencil_masks, [](Desc& d) { d.depth_stencil.stencil_read_mask = 1; }},
      {dynamic_blend_equation, [](Desc& d) { d.targets[0].color.dst = BlendFactor::one; }},
      {dynamic_write_mask, [](Desc& d) { d.targets[0].write_mask = WriteMask::red; }},
      {dynamic_alpha_to_coverage, [](Desc& d) { d.multisample.alpha_to_coverage = true; }},
      {dynamic_sample_mask, [](Desc& d) { d.multisample.mask = 5; }},
  };
  // clang-format on
}

/// One of 256 states, which differ in all that a scene's materials commonly do.
RenderPipelineDesc permutation(std::uint32_t bits) {
  const auto bit = [&](int index) { return (bits >> index & 1) != 0; };
  return completed(
      {.primitive = {bit(0) ? Topology::triangle_strip : Topology::triangle_list,
                     bit(1) ? Cull::back : Cull::none, bit(2) ? FrontFace::cw : FrontFace::ccw},
       .targets = {{Format::rgba8unorm, bit(3) ? Blend{BlendFactor::dst} : Blend{}}},
       .depth_stencil = {Format::depth24plus_stencil8,
                         bit(4) ? Compare::less : Compare::always,
                         bit(5),
                         {bit(6) ? 1.0F : 0.0F},
                         {bit(7) ? Compare::equal : Compare::always}}});
}

/// The native pipelines that making `desc` adds. The result goes to `kept`.
std::uint64_t cost_of(const Device& device, const RenderPipelineDesc& desc,
                      std::vector<RenderPipeline>& kept) {
  const std::uint64_t before = device.counters().native_pipelines;
  kept.push_back(must(device.create_render_pipeline(desc)));
  return device.counters().native_pipelines - before;
}

TEST_P(GraphicsSharing, ManyStatesTakeOneNativePipeline) {
  using namespace capability;
  for (const std::string_view piece :
       {dynamic_topology, dynamic_cull_mode, dynamic_front_face, dynamic_blend_enable,
        dynamic_blend_equation, dynamic_depth_test, dynamic_depth_write, dynamic_depth_compare,
        dynamic_depth_bias_enable, dynamic_depth_bias, dynamic_stencil_test, dynamic_stencil_ops}) {
    SKIP_WITHOUT(piece);
  }
  const Counters before = device_.counters();
  for (std::uint32_t bits = 0; bits < 256; ++bits) pipeline(permutation(bits));
  EXPECT_EQ(device_.counters().native_pipelines - before.native_pipelines, 1U);
  EXPECT_EQ(device_.counters().shader_modules - before.shader_modules, 2U);
}

TEST_P(GraphicsSharing, EachPieceOfStateIsFreeExactlyWhereItIsDynamic) {
  const std::vector<Change> changes = single_changes();
  // Over the four, every two pieces differ at least once in whether they are dynamic.
  for (std::uint32_t round = 0; round < 4; ++round) {
    std::vector<std::string> disabled;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      if ((i >> round & 1) != 0) disabled.emplace_back(changes[i].capability);
    }
    if (round == 3) disabled.emplace_back(changes[0].capability);
    reopen({.disable = disabled});
    std::vector<RenderPipeline> kept;
    EXPECT_EQ(cost_of(device_, busy_state(), kept), 1U);
    const std::uint64_t modules = device_.counters().shader_modules;
    for (const Change& change : changes) {
      if (!has(change.needs)) continue;
      RenderPipelineDesc desc = busy_state();
      change.make(desc);
      EXPECT_EQ(cost_of(device_, desc, kept), has(change.capability) ? 0U : 1U)
          << change.capability;
    }
    EXPECT_EQ(device_.counters().shader_modules, modules);
  }
}

TEST_P(GraphicsSharing, TopologiesShareWithinTheirClassOrBeyondAndVertexLayoutsToo) {
  for (const char* disabled : {"reorder", "dynamic-any-topology", "dynamic-state"}) {
    SCOPED_TRACE(disabled);
    reopen({.disable = {disabled}});
    std::vector<RenderPipeline> kept;
    const auto cost = [&](Topology topology, std::uint32_t stride = sizeof(Vertex)) {
      return cost_of(device_,
                     completed({.vertex = shader("plain"),
                                .vertex_buffers = {{stride, layout_of_vertex().attributes}},
                                .primitive = {topology}}),
                     kept);
    };
    const bool within = has(capability::dynamic_topology);
    const bool beyond = within && has(capability::dynamic_any_topology);
    EXPECT_EQ(cost(Topology::line_list), 1U);
    EXPECT_EQ(cost(Topology::line_strip), within ? 0U : 1U);
    EXPECT_EQ(cost(Topology::triangle_list), beyond ? 0U : 1U);
    EXPECT_EQ(cost(Topology::line_list, 64), has(capability::dynamic_vertex_input) ? 0U : 1U);
  }
}

TEST_P(GraphicsSharing, StateWithNoEffectCostsNothingEvenIfNoneIsDynamic) {
  using Desc = RenderPipelineDesc;
  using enum StencilOp;
  reopen({.disable = {"dynamic-state"}});
  const Desc plain =
      completed({.vertex = shader("plain"),
                 .vertex_buffers = {layout_of_vertex()},
                 .primitive = {.cull = Cull::back},
                 .targets = {{Format::rgba8unorm, {.op = BlendOp::max}, {}, WriteMask::red}},
                 .depth_stencil = {Format::depth24plus_stencil8}});
  // clang-format off
  const std::vector<void (*)(Desc&)> idle_changes{
      [](Desc& d) { d.label = "another label"; },
      [](Desc& d) { d.primitive.restart = true; },
      [](Desc& d) { d.targets[0].color.src = BlendFactor::dst; },
      [](Desc& d) { d.targets[0].alpha = {BlendFactor::zero, BlendFactor::one}; },
      [](Desc& d) { d.depth_stencil.bias.constant = -0.0F; },
      [](Desc& d) { d.depth_stencil.stencil_read_mask = d.depth_stencil.stencil_write_mask = 3; },
      [](Desc& d) { d.depth_stencil.stencil_front = {Compare::always, zero, invert}; },
      [](Desc& d) { d.depth_stencil.stencil_back = {Compare::less, zero, zero, zero}; },
      [](Desc& d) { d.multisample = {1, 0xF1, true}; },
      [](Desc& d) { std::ranges::reverse(d.vertex_buffers[0].attributes); },
      [](Desc& d) { d.vertex_buffers[0].attributes.push_back({9, VertexFormat::float32}); },
  };
  // clang-format on
  std::vector<RenderPipeline> kept;
  EXPECT_EQ(cost_of(device_, plain, kept), 1U);
  for (std::size_t i = 0; i < idle_changes.size(); ++i) {
    Desc desc = plain;
    idle_changes[i](desc);
    EXPECT_EQ(cost_of(device_, desc, kept), 0U) << "change " << i;
  }
}

TEST_P(GraphicsSharing, FormatsSamplesConstantsAndBakingTakeNativePipelinesOfTheirOwn) {
  std::vector<RenderPipeline> kept;
  const auto cost = [&](RenderPipelineDesc desc) {
    desc.vertex = shader("tuned");
    desc.fragment = shader("retuned");
    return cost_of(device_, completed(std::move(desc)), kept);
  };
  EXPECT_EQ(cost({}), 1U);
  const std::uint64_t modules = device_.counters().shader_modules;
  EXPECT_EQ(cost({.targets = {{Format::rg8unorm}}}), 1U);
  EXPECT_EQ(cost({.multisample = {4}}), 1U);
  EXPECT_EQ(cost({.constants = {{"blue", 4}}}), 1U);
  EXPECT_EQ(cost({.constants = {{7, 4}}}), 0U);
  EXPECT_EQ(cost({.primitive = {.cull = Cull::back}, .baked = true}), 1U);
  EXPECT_EQ(cost({.primitive = {.cull = Cull::back}, .baked = true}), 0U);
  EXPECT_EQ(cost({.primitive = {.cull = Cull::front}, .baked = true}), 1U);
  EXPECT_EQ(device_.counters().shader_modules, modules);
}

TEST_P(GraphicsSharing, ConcurrentRequestsForOneNativePipelineBuildItOnce) {
  constexpr std::size_t kRequests = 6;
  const Counters before = device_.counters();
  const RenderPipelineDesc desc = completed({});
  std::latch ready(kRequests);
  std::vector<std::future<RenderPipeline>> requests(kRequests);
  for (std::size_t i = 0; i < kRequests; ++i) {
    requests[i] = std::async(std::launch::async, [&, i] {
      RenderPipelineDesc own = desc;
      own.build = i % 3 == 0 ? Build::background : Build::now;
      ready.arrive_and_wait();
      return must(device_.create_render_pipeline(own));
    });
  }
  std::vector<RenderPipeline> made;
  made.reserve(kRequests);
  for (auto& request : requests) made.push_back(request.get());
  for (const RenderPipeline& each : made) EXPECT_OK(each.wait());
  EXPECT_EQ(device_.counters().native_pipelines - before.native_pipelines, 1U);
  EXPECT_EQ(device_.counters().shader_modules - before.shader_modules, 2U);
  run_only_once();
  EXPECT_EQ(painted([&](Graph& graph) { draw_quad(graph, made.back(), {}); }), rows_of("WWWW"));
}

TEST_P(GraphicsSharing, OnlyABackgroundBuildFinishesUnasked) {
  const RenderPipeline deferred =
      pipeline({.fragment = shader("facing"), .build = Build::deferred});
  const RenderPipeline background = pipeline({.build = Build::background});
  while (!must(background.poll())) std::this_thread::yield();
  EXPECT_FALSE(must(deferred.poll()));
  EXPECT_OK(deferred.wait());
  EXPECT_TRUE(must(deferred.poll()));
}

TEST_P(GraphicsSharing, APipelineMayBeDrawnWithBeforeItIsBuilt) {
  // A new device each time, so that nothing has been built.
  reopen({});
  const auto draws = [&](Graph& graph) {
    draw_quad(graph, pipeline({.fragment = shader("facing"), .build = Build::deferred}), {});
    draw_quad(graph, pipeline({.build = Build::background}), {column_at(1)});
  };
  EXPECT_EQ(painted(draws), rows_of("GWGG"));
}

TEST_P(GraphicsSharing, AnExplanationCountsStateTransitionsAndTransientTexels) {
  const auto explained = [&](const DrawDesc& second) {
    Graph graph;
    const TextureView picture = graph.transient_texture(
        "picture", {.format = Format::rgba8unorm, .size = {8, 4}, .mips = 2});
    begin_clearing(graph, picture);
    draw_quad(graph, pipeline(), {});
    draw_quad(graph, pipeline(), {}, second);
    graph.end_pass();
    graph.copy(picture, zeroed("texels", 128));
    return must(device_.explain(graph)).chosen;
  };
  const Counters plain = explained({});
  EXPECT_EQ(plain.transient_bytes, 4U * ((8 * 4) + (4 * 2)));
  EXPECT_EQ(plain.transitions, 2U);  // To a target, and to the source of a copy.
  EXPECT_EQ(explained({.scissor = Scissor{0, 0, 1, 1}, .stencil_reference = 1}).state_updates,
            plain.state_updates + 2);
}

TEST_P(GraphicsSharing, OnlyStateThatChangesReachesTheDriver) {
  const auto counted = [&](const std::function<void(Graph&)>& draws) {
    Graph graph;
    graph.begin_pass({.color = {{canvas(Format::rgba8unorm, 4)}},
                      .depth_stencil = {canvas(Format::depth24plus_stencil8, 4)}});
    draws(graph);
    graph.end_pass();
    const Counters compiled = must(device_.compile(graph)).counters();
    const Counters before = device_.counters();
    Conformance::run(graph);
    EXPECT_EQ(device_.counters().state_updates - before.state_updates, compiled.state_updates);
    return compiled;
  };
  const RenderPipeline busy = pipeline(busy_state());
  const Counters once = counted([&](Graph& graph) { draw_quad(graph, busy, {}); });
  const auto there_and_back = [&](const RenderPipeline& other, const DrawDesc& desc) {
    const Counters all = counted([&](Graph& graph) {
      draw_quad(graph, busy, {});
      for (int i = 0; i < 3; ++i) draw_quad(graph, other, {}, desc);
      draw_quad(graph, busy, {});
    });
    EXPECT_EQ(all.pipeline_binds, 1U);
    EXPECT_EQ(all.push_updates, once.push_updates);
    return all.state_updates - once.state_updates;
  };
  EXPECT_EQ(there_and_back(pipeline(busy_state()), {}), 0U);
  EXPECT_EQ(
      there_and_back(busy, {.viewport = Viewport{0, 0, 4, 4}, .scissor = Scissor{0, 0, 9, 9}}), 0U);
  EXPECT_EQ(there_and_back(busy, {.scissor = Scissor{0, 0, 1, 1}}), 2U);
  for (const Change& change : single_changes()) {
    if (!has(change.capability) || !has(change.needs)) continue;
    RenderPipelineDesc desc = busy_state();
    change.make(desc);
    // A piece may take a call for each face, or each mask. A topology may be a draw's argument.
    const std::uint64_t updates = there_and_back(pipeline(desc), {});
    const std::uint64_t least = change.capability.ends_with("topology") ? 0 : 2;
    EXPECT_TRUE(updates >= least && updates <= 4) << updates << " for " << change.capability;
  }
}

TEST_P(GraphicsSharing, DynamicStateComesBackAfterAPipelineThatBakesItIn) {
  const Format format = Format::depth24plus_stencil8;
  const RenderPipeline shared = pipeline(
      {.primitive = {.cull = Cull::back},
       .targets = {{Format::rgba8unorm, {BlendFactor::one, BlendFactor::one}}},
       .depth_stencil = {
           .format = format, .compare = Compare::less, .stencil_front = {Compare::equal}}});
  const RenderPipeline baked =
      pipeline({.primitive = {.cull = Cull::back, .front_face = FrontFace::cw},
                .targets = {{.format = Format::rgba8unorm,
                             .write_mask = WriteMask::blue | WriteMask::alpha}},
                .depth_stencil = {.format = format,
                                  .compare = Compare::greater,
                                  .stencil_front = {Compare::less}},
                .baked = true});
  const auto draws = [&](Graph& graph) {
    draw_quad(graph, shared, {box_at(0, 0, 2, 4), kRed, 0.25}, {.stencil_reference = 1});
    draw_quad(graph, baked, {mirrored(row_at(0)), kWhite, 0.75});
    draw_quad(graph, shared, {box_at(1, 0, 2, 4), kGreen, 0.25}, {.stencil_reference = 1});
  };
  EXPECT_EQ(painted(draws, {canvas(format), 0.5F, 1}), "MWCB RYG. RYG. RYG.");
}

}  // namespace
}  // namespace halyard::test
