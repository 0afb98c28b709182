#include <gmock/gmock.h>

#include <array>
#include <functional>

#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using Pipelines = std::vector<RenderPipeline>;

constexpr Extent kTargetSize{4, 4};
constexpr std::uint32_t kInk = 0x40302010;

/// Every piece of its state has an effect, so a change to one is a change to nothing else.
RenderPipelineDesc busy_pipeline() {
  const StencilFace face{.compare = Compare::less_equal, .pass = StencilOp::increment_clamp};
  return {.vertex = {bundle_named("ink")},
          .fragment = {bundle_named("ink")},
          .vertex_buffers = {{.stride = 8, .attributes = {{.format = VertexFormat::float32x2}}}},
          .primitive = {.topology = Topology::triangle_strip, .cull = Cull::back},
          .targets = {{Format::rgba8unorm, {.op = BlendOp::max}, {.op = BlendOp::max}}},
          .depth_stencil = {.format = Format::depth24plus_stencil8,
                            .compare = Compare::less_equal,
                            .write = true,
                            .bias = {.constant = 1},
                            .stencil_front = face,
                            .stencil_back = face},
          .multisample = {.samples = 4}};
}

/// Covers a small target with the one texel of a texture.
class Drawing : public ThroughShim {
 protected:
  void TearDown() override {
    drop();
    ThroughShim::TearDown();
  }

  void drop() {
    ink_ = {};
    result_ = {};
    sampler_ = {};
    corners_ = {};
    close();
  }

  void start(std::vector<std::string> disable = {}) {
    drop();
    device_ = must(open({.name = "vulkan", .disable = std::move(disable)}));
    ink_ = must(device_.create_texture(
        {.label = "ink", .format = Format::rgba8unorm, .data = bytes_of(kInk)}));
    result_ = must(device_.create_texture(
        {.label = "result", .format = Format::rgba8unorm, .size = kTargetSize}));
    sampler_ = must(device_.create_sampler());
    corners_ = holding<float>("corners", {-1, -1, 3, -1, -1, 3, 0, 0, 0, 0, 0, 0});
  }

  RenderPipeline pipeline(const RenderPipelineDesc& desc = busy_pipeline()) const {
    return must(device_.create_render_pipeline(desc));
  }

  Graph frame(const Pipelines& pipelines, DrawDesc draw = {.count = 3},
              Format depth_stencil = Format::depth24plus_stencil8) const {
    Graph graph;
    const auto target = [&](Format format) {
      return graph.transient_texture("target",
                                     {.format = format, .size = kTargetSize, .samples = 4});
    };
    DepthStencilAttachment tested{.view = target(depth_stencil), .clear_stencil = 0};
    if (info_of(depth_stencil).depth) tested.clear_depth = 1;
    graph.begin_pass(
        {.color = {{.view = target(Format::rgba8unorm), .clear = Color{}, .resolve = result_}},
         .depth_stencil = tested});
    draw.vertices = {corners_};
    draw.bind = {{ink_, sampler_}};
    for (const RenderPipeline& each : pipelines) graph.draw(each, draw);
    graph.end_pass();
    return graph;
  }

  /// The commands that recording a graph takes.
  Tally commands_of(const Graph& graph) {
    Tally calls = tally([&] { run(graph); });
    std::erase_if(calls, [](const auto& call) { return !call.first.starts_with("vkCmd"); });
    return calls;
  }

  Words pixels() const {
    Words words(std::size_t{kTargetSize.width} * kTargetSize.height);
    must(device_.read(result_, writable_bytes_of(words)));
    return words;
  }

  Texture ink_;
  Texture result_;
  Sampler sampler_;
  Buffer corners_;
};

/// The calls of `more` beyond those of `fewer`.
Tally excess(Tally more, const Tally& fewer) {
  for (const auto& [call, count] : fewer) more[call] -= count;
  std::erase_if(more, [](const auto& call) { return call.second == 0; });
  return more;
}

struct PieceOfState {
  std::string_view capability;
  std::vector<std::string_view> calls;
  void (*change)(RenderPipelineDesc&);
};

std::vector<PieceOfState> pieces_of_state() {
  using Desc = RenderPipelineDesc;
  // clang-format off
  return {
      {"dynamic-cull-mode",         {"vkCmdSetCullMode"},                 [](Desc& it) { it.primitive.cull = Cull::front; }},
      {"dynamic-front-face",        {"vkCmdSetFrontFace"},                [](Desc& it) { it.primitive.front_face = FrontFace::cw; }},
      {"dynamic-topology",          {"vkCmdSetPrimitiveTopology"},        [](Desc& it) { it.primitive.topology = Topology::triangle_list; }},
      {"dynamic-primitive-restart", {"vkCmdSetPrimitiveRestartEnable"},   [](Desc& it) { it.primitive.restart = true; }},
      {"dynamic-polygon-mode",      {"vkCmdSetPolygonModeEXT"},           [](Desc& it) { it.primitive.polygon_mode = PolygonMode::line; }},
      {"dynamic-depth-clamp",       {"vkCmdSetDepthClipEnableEXT"},      [](Desc& it) { it.primitive.depth_clamp = true; }},
      {"dynamic-alpha-to-coverage", {"vkCmdSetAlphaToCoverageEnableEXT"}, [](Desc& it) { it.multisample.alpha_to_coverage = true; }},
      {"dynamic-sample-mask",       {"vkCmdSetSampleMaskEXT"},            [](Desc& it) { it.multisample.mask = 5; }},
      {"dynamic-depth-write",       {"vkCmdSetDepthWriteEnable"},         [](Desc& it) { it.depth_stencil.write = false; }},
      {"dynamic-depth-compare",     {"vkCmdSetDepthCompareOp"},           [](Desc& it) { it.depth_stencil.compare = Compare::less; }},
      {"dynamic-depth-bias",        {"vkCmdSetDepthBias"},                [](Desc& it) { it.depth_stencil.bias.slope = 1; }},
      {"dynamic-stencil-ops",       {"vkCmdSetStencilOp"},                [](Desc& it) { it.depth_stencil.stencil_front.pass = it.depth_stencil.stencil_back.pass = StencilOp::invert; }},
      {"dynamic-stencil-masks",     {"vkCmdSetStencilCompareMask", "vkCmdSetStencilWriteMask"}, [](Desc& it) { it.depth_stencil.stencil_read_mask = 1; }},
      {"dynamic-blend-equation",    {"vkCmdSetColorBlendEquationEXT"},    [](Desc& it) { it.targets[0].alpha.op = BlendOp::min; }},
      {"dynamic-write-mask",        {"vkCmdSetColorWriteMaskEXT"},        [](Desc& it) { it.targets[0].write_mask = WriteMask::red | WriteMask::alpha; }},
      {"dynamic-vertex-input",      {"vkCmdSetVertexInputEXT"},           [](Desc& it) { it.vertex_buffers[0].stride = 16; }},
  };
  // clang-format on
}

TEST_F(Drawing, TheSameAgainTakesOnlyTheDraw) {
  start();
  const RenderPipeline same = pipeline();
  const Tally once = commands_of(frame({same}));
  EXPECT_EQ(excess(commands_of(frame({same, same, pipeline()})), once), (Tally{{"vkCmdDraw", 2}}));
  EXPECT_THAT(pixels(), Each(kInk));
}

TEST_F(Drawing, AnotherPieceOfStateTakesItsOwnCallOrElseAnotherPipeline) {
  start();
  const RenderPipeline first = pipeline();
  const Tally unchanged = commands_of(frame({first, first}));
  for (const auto& [capability, calls, change] : pieces_of_state()) {
    RenderPipelineDesc desc = busy_pipeline();
    change(desc);
    Tally expected;
    if (device_.info().has(capability)) {
      for (const std::string_view call : calls) expected[call] = 1;
    } else {
      expected["vkCmdBindPipeline"] = 1;
    }
    EXPECT_EQ(excess(commands_of(frame({first, pipeline(desc)})), unchanged), expected)
        << capability;
  }
}

TEST_F(Drawing, NeverSetsAPieceWhoseFeatureIsOff) {
  const std::vector<PieceOfState> pieces = pieces_of_state();
  // Each piece is off in at least one round, and beside different ones.
  for (std::size_t bit = 0; bit < 4; ++bit) {
    std::vector<PieceOfState> off;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      if (((index % 15 + 1) >> bit & 1) == 0) continue;
      names.emplace_back(off.emplace_back(pieces[index]).capability);
    }
    start(names);
    Pipelines pipelines{pipeline()};
    for (const PieceOfState& piece : off) {
      RenderPipelineDesc desc = busy_pipeline();
      piece.change(desc);
      pipelines.push_back(pipeline(desc));
    }
    Tally calls = commands_of(frame(pipelines));
    EXPECT_EQ(calls["vkCmdBindPipeline"], pipelines.size());
    for (const PieceOfState& piece : off) {
      for (const std::string_view call : piece.calls) EXPECT_EQ(calls[call], 0U) << call;
    }
  }
}

TEST_F(Drawing, IsCountedAsTheDriverSeesIt) {
  start();
  const Counters before = device_.counters();
  Tally calls = tally([&] {
    RenderPipelineDesc baked = busy_pipeline();
    baked.baked = true;
    run(frame({pipeline(), pipeline(baked), pipeline()}));
  });
  const Counters after = device_.counters();
  std::uint64_t updates = 0;
  for (const auto& [call, count] : calls) updates += call.starts_with("vkCmdSet") ? count : 0;
  EXPECT_EQ(updates, after.state_updates - before.state_updates);
  EXPECT_EQ(calls["vkCmdDraw"], after.draws - before.draws);
  EXPECT_EQ(calls["vkCmdBeginRendering"], after.passes - before.passes);
  EXPECT_EQ(calls["vkCmdBindPipeline"], after.pipeline_binds - before.pipeline_binds);
  EXPECT_EQ(calls["vkCreateGraphicsPipelines"], after.native_pipelines - before.native_pipelines);
  EXPECT_EQ(calls["vkCreateGraphicsPipelines"], 2U);
  EXPECT_EQ(calls["vkCreateShaderModule"], 2U);
  EXPECT_THAT(shim().object_names, testing::IsSupersetOf({"ink", "result"}));
}

TEST_F(Drawing, WorksOnVulkan12AsItsExtensionsGo) {
  shim().instance_version = VK_API_VERSION_1_2;
  shim().devices = {{.api_version = VK_API_VERSION_1_2}};
  for (const auto& [extension, capability] : std::to_array<std::pair<std::string, std::string>>(
           {{"VK_EXT_mesh_shader", "mesh-shader"},
            {"VK_EXT_extended_dynamic_state3", "dynamic-blend-enable"},
            {"VK_EXT_vertex_input_dynamic_state", "dynamic-vertex-input"},
            {"VK_EXT_extended_dynamic_state2", "dynamic-depth-bias-enable"},
            {"VK_EXT_extended_dynamic_state", "dynamic-depth-test"}})) {
    SCOPED_TRACE(extension);
    shim().hidden.push_back(extension);
    start();
    EXPECT_FALSE(device_.info().has(capability));
    run(frame({pipeline()}));
    EXPECT_THAT(pixels(), Each(kInk));
  }
}

TEST_F(Drawing, IndirectlyTakesACallForEachListWhereTheDeviceHasNoMore) {
  for (const std::uint32_t most : {1, 2}) {
    drop();
    shim().devices = {{.lower_limits = [=](VkPhysicalDeviceLimits& limits) {
      limits.maxDrawIndirectCount = most;
    }}};
    start();
    // Only the last of them draws anything.
    const Buffer lists = holding("lists", Words{0, 1, 0, 0, 3, 0, 0, 0, 3, 1, 0, 0});
    Tally calls = commands_of(frame({pipeline()}, {.indirect = lists, .indirect_count = 3}));
    EXPECT_EQ(calls["vkCmdDrawIndirect"], most == 1 ? 3U : 2U);
    EXPECT_THAT(pixels(), Each(kInk));
  }
}

TEST_F(Drawing, RefusesMoreDifferentSamplersThanTheDeviceAllows) {
  shim().devices = {{.lower_limits = [](VkPhysicalDeviceLimits& limits) {
    limits.maxSamplerAllocationCount = 8;
  }}};
  start();
  std::vector<Sampler> held;
  const auto next = [&] {
    return device_.create_sampler({.max_lod = 100.0F + static_cast<float>(held.size())});
  };
  for (auto made = next(); made && held.size() <= 8; made = next()) held.push_back(*made);
  EXPECT_ERROR(next(), out_of_memory, "8 different samplers");
  must(device_.wait_idle());
  held.clear();
  EXPECT_OK(next());
}

TEST_F(Drawing, UsesALargerDepthFormatWhereTheDeviceLacksOne) {
  shim().missing_formats = {VK_FORMAT_S8_UINT, VK_FORMAT_D24_UNORM_S8_UINT,
                            VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_BC7_UNORM_BLOCK};
  start();
  EXPECT_TRUE(device_.info().support(Format::depth24plus).target);
  EXPECT_FALSE(device_.info().support(Format::bc7_rgba_unorm).available);
  EXPECT_ERROR(device_.create_texture({.format = Format::bc7_rgba_unorm, .size = {4, 4}}),
               unsupported, "bc7-rgba-unorm");
  for (const Format format : {Format::depth24plus_stencil8, Format::stencil8}) {
    // Blending adds the ink each time that it passes, and the stencil lets it pass once.
    RenderPipelineDesc desc = busy_pipeline();
    desc.targets[0].color = desc.targets[0].alpha = {.dst = BlendFactor::one};
    desc.depth_stencil = {
        .format = format,
        .stencil_front = {.compare = Compare::equal, .pass = StencilOp::increment_clamp}};
    run(frame({pipeline(desc), pipeline(desc)}, {.count = 3}, format));
    EXPECT_THAT(pixels(), Each(kInk));
  }
  const Octets stencil{1, 2, 3, 4, 5, 6};
  const Texture texture = must(device_.create_texture(
      {.format = Format::stencil8, .size = {3, 2}, .data = bytes_of(stencil)}));
  Octets read(stencil.size());
  must(device_.read(texture, writable_bytes_of(read)));
  EXPECT_EQ(read, stencil);
}

TEST_F(Drawing, WithoutItsTransitionsIsReportedByValidation) {
  start();
  const Graph graph = frame({pipeline()});
  shim().intercept = [](std::string_view call) {
    return call == "vkCmdPipelineBarrier2" ? std::optional(VK_SUCCESS) : std::nullopt;
  };
  run(graph);
  EXPECT_THAT(take_validation_errors(), Contains(HasSubstr("VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL")));
}

}  // namespace
}  // namespace halyard::test
