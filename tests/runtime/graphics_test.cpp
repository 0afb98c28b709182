#include <future>

#include "runtime/fake_scene.hpp"
#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

class FakeGraphics : public OnFake {
 protected:
  void SetUp() override {
    fake_.capabilities.insert(fake_.capabilities.end(), {"graphics", "dynamic-cull-mode"});
    reopen();
  }

  Texture texture(std::uint32_t mips = 1) const {
    return must(device_.create_texture({.label = "picture",
                                        .format = kFakeCanvas.format,
                                        .size = kFakeCanvas.size,
                                        .mips = mips}));
  }
  RenderPipeline pipeline(const RenderPipelineDesc& desc = fake_pipeline()) const {
    return must(device_.create_render_pipeline(desc));
  }

  /// Clears a transient of this width.
  void frame(std::uint32_t width) const {
    Graph graph;
    graph.begin_pass(
        {.color = {{graph.transient_texture("t", {Format::rgba8unorm, {width, 1}}), Color{}}}});
    graph.end_pass();
    must(must(device_.submit(graph)).wait());
  }
};

TEST_F(FakeGraphics, FailingEachBackendCallInTurnLeavesTheDeviceWorking) {
  std::uint32_t refusals = 0;
  for (std::uint32_t skip = 0; !HasFailure(); ++skip) {
    SCOPED_TRACE("call " + std::to_string(skip));
    reopen();
    fake_.fail({}, HALYARD_DRIVER_FAILURE, skip);
    draw_everything(device_, [&](const auto& call) {
      auto result = call();
      if (result) return must(std::move(result));
      EXPECT_ERROR(result, driver_failure, FakeBackend::kComplaint);
      ++refusals;
      return must(call());
    });
    if (!fake_.take_failure()) break;
    EXPECT_EQ(refusals, skip + 1);
  }
  EXPECT_GT(refusals, 25U);
}

TEST_F(FakeGraphics, WhatAFrameUsesOutlivesItsHandlesUntilTheFrameEnds) {
  {
    Graph graph;
    draw_fake_pass(graph, pipeline(), {texture(), must(device_.create_sampler())}, texture());
    must(device_.submit(graph));
  }
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_TEXTURE), 2U);
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_VIEW), 2U);
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_SAMPLER), 1U);
  must(device_.wait_idle());
  for (const auto type : {HALYARD_OBJECT_TEXTURE, HALYARD_OBJECT_VIEW, HALYARD_OBJECT_SAMPLER,
                          HALYARD_OBJECT_KERNEL, HALYARD_OBJECT_MODULE}) {
    EXPECT_EQ(fake_.live(type), 0U) << type;
  }
}

TEST_F(FakeGraphics, AProgramDoesNotKeepTheTexturesOfItsSlots) {
  Graph graph;
  const TextureSlot slot = graph.texture_slot("slot", kFakeCanvas);
  draw_fake_pass(graph, pipeline(), {texture(), must(device_.create_sampler())}, slot);
  const Program program = must(device_.compile(graph));
  for (int round = 0; round < 20; ++round) must(device_.submit(program, {{slot, texture()}}));
  must(device_.wait_idle());
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_TEXTURE), 1U);
  EXPECT_EQ(program.counters().recordings, 20U);
}

TEST_F(FakeGraphics, EqualSamplersShareOneOfTheBackends) {
  const std::array samplers{must(device_.create_sampler({.label = "one"})),
                            must(device_.create_sampler({.label = "other"})),
                            must(device_.create_sampler({.address_w = AddressMode::repeat}))};
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_SAMPLER), samplers.size() - 1);
}

TEST_F(FakeGraphics, RequestsForAKeyThatIsBeingCompiledWaitForIt) {
  std::promise<void> entered;
  std::promise<void> resume;
  fake_.before("create_render_pipeline", [&] {
    entered.set_value();
    resume.get_future().wait();
  });
  RenderPipelineDesc desc = fake_pipeline();
  desc.build = Build::background;
  const RenderPipeline first = pipeline(desc);
  entered.get_future().wait();
  EXPECT_FALSE(must(first.poll()));
  auto second = std::async(std::launch::async, [&] { return pipeline(fake_pipeline(Cull::back)); });
  resume.set_value();
  EXPECT_TRUE(must(second.get().poll()));
  EXPECT_EQ(take_count("create_render_pipeline"), 1);
}

TEST_F(FakeGraphics, StateThatIsNotDynamicCostsAPipelineButNoModule) {
  reopen({.disable = {"dynamic-state"}});
  const std::array both{pipeline(), pipeline(fake_pipeline(Cull::back))};
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_KERNEL), both.size());
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_MODULE), 2U);
}

TEST_F(FakeGraphics, TransientTexturesOfAWindowBeingResizedDoNotPileUp) {
  for (std::uint32_t width = 1; width <= 100; ++width) {
    frame(width);
    ASSERT_LE(fake_.live(HALYARD_OBJECT_TEXTURE), 10U);
  }
  for (int still = 0; still < 300; ++still) frame(100);
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_TEXTURE), 1U);
}

TEST_F(FakeGraphics, IdleTransientTexturesAreGivenBackWhenMemoryRunsOut) {
  frame(16);
  fake_.fail("create_buffer", HALYARD_OUT_OF_MEMORY);
  EXPECT_OK(device_.create_buffer({.size = 4, .uninitialized = true}));
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_TEXTURE), 0U);
}

TEST_F(FakeGraphics, ADrawThatBindsItsPassesTargetIsTheMistake) {
  fake_.graphics.max_storage_textures = 1;
  reopen();
  const Texture target = must(device_.create_texture(
      {.label = "canvas",
       .format = kFakeCanvas.format,
       .size = kFakeCanvas.size,
       .usage = TextureUsage::sampled | TextureUsage::target | TextureUsage::storage}));
  Graph sampling;
  draw_fake_pass(sampling, pipeline(), {target, must(device_.create_sampler())}, target);
  EXPECT_ERROR(sampling.validate(), overlap, "command 1", "canvas", "is a target of");

  RenderPipelineDesc desc = fake_pipeline();
  desc.fragment.raw = desc.fragment.raw.transform([](EntryPoint entry) {
    entry.bindings[0].kind = BindingKind::storage_texture;
    entry.bindings[0].access = Access::write;
    return entry;
  });
  Graph storing;
  draw_fake_pass(storing, pipeline(desc), target, target);
  EXPECT_ERROR(storing.validate(), overlap, "command 1", "canvas", "is a target of");
}

TEST_F(FakeGraphics, AMeshShadersWorkgroupMemoryHasALimitOfItsOwn) {
  fake_.capabilities.push_back("mesh-shader");
  fake_.graphics.max_mesh_invocations = 1;
  fake_.graphics.max_mesh_memory = 512;
  reopen();
  const EntryPoint mesh{.stage = Stage::mesh,
                        .workgroup_memory = {{.bytes = 1000}},
                        .variants = {{.format = "spirv", .code = bytes_of(kFakeCanvas.mips)}}};
  EXPECT_ERROR(
      device_.create_render_pipeline({.mesh = {.raw = mesh}, .targets = {{Format::rgba8unorm}}}),
      limit_exceeded, "max_mesh_memory", 1000, 512);
}

TEST_F(FakeGraphics, WithoutTextureViewsAShaderSeesOnePartOfATextureAsItIs) {
  const Sampler sampler = must(device_.create_sampler());
  const Texture array = must(device_.create_texture({.label = "array",
                                                     .format = Format::rgba8unorm,
                                                     .size = {4, 4, 2},
                                                     .dimension = Dimension::d2_array}));
  Graph graph;
  draw_fake_pass(graph, pipeline(), {texture(2).mip(1), sampler}, texture());
  EXPECT_OK(graph.validate());
  draw_fake_pass(graph, pipeline(), {array.layer(1), sampler}, texture());
  EXPECT_ERROR(graph.validate(), unsupported, "texture-views", "array");
}

TEST_F(FakeGraphics, WhatAGraphNeededBeforeItHadADeviceIsCheckedWhenItGetsOne) {
  Graph copying;
  copying.copy(copying.transient_texture("depth", {Format::depth32float, {2, 2}}),
               copying.transient("bytes", 16));
  EXPECT_ERROR(device_.submit(copying), unsupported, "depth-stencil-copy");

  Graph drawing;
  const auto target = [&] { return ColorAttachment{drawing.transient_texture("t", kFakeCanvas)}; };
  drawing.begin_pass({.color = {target(), target(), target()}});
  drawing.end_pass();
  EXPECT_ERROR(device_.compile(drawing), limit_exceeded, "max_color_targets", 3);
}

TEST_F(FakeGraphics, ABackendThatClaimsGraphicsMustDescribeThem) {
  close();
  fake_.info.max_sets = 2;
  EXPECT_ERROR(open(), unavailable, "max_sets");
  fake_.info.graphics = nullptr;
  EXPECT_ERROR(open(), unavailable, "HalyardGraphicsInfo");
}

}  // namespace
}  // namespace halyard::test
