#include <gmock/gmock.h>

#include "support/trial.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

using DriverCalls = ThroughShim;

class CountedCalls : public ThroughShim, public testing::WithParamInterface<Layouts> {};
INSTANTIATE_TEST_SUITE_P(, CountedCalls,
                         testing::Values(Layouts::planned, Layouts::canonical,
                                         Layouts::per_signature));

TEST_P(CountedCalls, AreWhatTheCountersAndTheExplanationSay) {
  device_ = must(open());
  const Buffer arena = zeroed("arena", 8ULL * alignment(), Intent::upload);
  const Buffer other = zeroed("other", 64, Intent::upload);
  Program program;
  Explanation explanation;
  Tally calls = tally([&] {
    const auto deferred = [&](const char* name) {
      return must(device_.create_kernel({.bundle = bundle_named(name), .build = Build::deferred}));
    };
    const Kernel advance = deferred("advance");
    const Kernel combine = deferred("combine");
    Graph graph;
    const Slot slot = graph.slot("slot", 64);
    for (std::uint64_t i = 0; i < 8; ++i) {
      const Range part = arena.slice(i * alignment(), 16);
      const auto salt = static_cast<std::uint32_t>(i / 4);
      graph.dispatch(advance, {.bind = {part}, .push = bytes_of(salt)});
      graph.dispatch(combine, {.bind = {part, slot, slot}, .push = bytes_of(salt)});
    }
    explanation = must(device_.explain(graph, {.layouts = GetParam()}));
    program = must(device_.compile(graph, {.layouts = GetParam()}));
    run(program, {{slot, other}});
  });
  EXPECT_EQ(explanation.layouts, GetParam());
  --calls["vkCmdPipelineBarrier2"];  // The one that ends the recording.
  // Kernels make the canonical layout, whether or not a Program uses it.
  if (GetParam() != Layouts::canonical) --calls["vkCreatePipelineLayout"];
  for (const Counters& counters : {program.counters(), explanation.chosen}) {
    EXPECT_EQ(counters.dispatches, 16U);
    EXPECT_EQ(calls["vkCmdDispatch"], counters.dispatches);
    EXPECT_EQ(calls["vkCmdPipelineBarrier2"], counters.barriers);
    EXPECT_EQ(calls["vkCmdBindPipeline"], counters.pipeline_binds);
    EXPECT_EQ(calls["vkCmdBindDescriptorSets"], counters.set_binds);
    EXPECT_EQ(calls["vkCmdPushConstants"], counters.push_updates);
    EXPECT_EQ(calls["vkCreatePipelineLayout"], counters.pipeline_layouts);
    EXPECT_EQ(calls["vkCreateComputePipelines"], counters.native_pipelines);
    EXPECT_EQ(calls["vkAllocateDescriptorSets"], counters.descriptor_sets);
    EXPECT_EQ(shim().descriptors_written, counters.descriptor_writes);
  }
  EXPECT_EQ(calls["vkBeginCommandBuffer"], program.counters().recordings);
}

TEST_F(DriverCalls, ForANeverSeenBufferAreOneWriteAndOneSubmitWhereTheDeviceAllows) {
  for (const bool disabled : {false, true}) {
    close();
    DeviceDesc desc{.name = "vulkan"};
    if (disabled) desc.disable = {"update-after-bind"};
    device_ = must(open(desc));
    Graph graph;
    const Slot slot = graph.slot("slot", 64);
    for (std::uint32_t i = 0; i < 10; ++i) advance(graph, slot, i);
    const Program program = must(device_.compile(graph));
    run(program, {{slot, zeroed("dropped", 64, Intent::upload)}});
    const Buffer fresh = zeroed("fresh", 64, Intent::upload);
    Tally calls = tally([&] { run(program, {{slot, fresh}}); });
    const bool rebindable = must(device_.explain(graph)).used_slots.at(0).rebindable;
    const DeviceInfo& info = device_.info();
    const bool known_to_allow =
        info.name.starts_with("llvmpipe") && !info.driver.contains("Mesa 22");
    EXPECT_TRUE(rebindable || disabled || !known_to_allow);
    if (rebindable) {
      EXPECT_FALSE(disabled);
      EXPECT_EQ(calls, (Tally{{"vkQueueSubmit2", 1}, {"vkUpdateDescriptorSets", 1}}));
    } else {
      EXPECT_EQ(calls["vkCmdDispatch"], 10U);
    }
    EXPECT_EQ(program.counters().rebinds + program.counters().recordings, 2U);
  }
}

TEST_F(DriverCalls, StayWithinTheLeastLimitsAndMiddlingOnes) {
  for (const std::uint32_t storage : {4, 10}) {
    close();
    shim().devices = {{.lower_limits = [=](VkPhysicalDeviceLimits& limits) {
      limits.maxBoundDescriptorSets = 4;
      limits.maxPerStageDescriptorStorageBuffers = storage;
      limits.maxDescriptorSetStorageBuffersDynamic = 4;
    }}};
    device_ = must(open());
    ASSERT_EQ(limits().max_storage_bindings, storage);
    Trial trial(device_);
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
      trial.start(seed);
      auto& piece = trial.add_piece(true, 60);
      for (int i = 0; i < 3; ++i) trial.replay(piece);
      trial.check();
    }
    EXPECT_GT(device_.counters().pipeline_layouts, 1U) << "no layout was fitted";
  }
}

TEST_F(DriverCalls, KeepNoMoreSetsThanWereInUseHoweverProgramsDiffer) {
  device_ = must(open());
  std::vector<Kernel> kernels;
  kernels.reserve(6);
  for (std::uint32_t width = 1; width <= 6; ++width) {
    kernels.push_back(must(device_.create_kernel({.bundle = bundle_named("count_invocations"),
                                                  .constants = {{0, width}},
                                                  .build = Build::deferred})));
  }
  const std::array buffers{zeroed("a", 64), zeroed("b", 64), zeroed("c", 64)};
  Dice dice(1);
  Program last;  // Keeps the pipelines.
  Tally calls = tally([&] {
    for (int round = 0; round < 100; ++round) {
      // Each kernel has a changing place of its own, and each set has some of those.
      Graph graph;
      for (std::uint32_t step = 0; step < 32; ++step) {
        const Kernel& kernel = kernels[step < 12 ? step % 6 : dice.below(6)];
        graph.dispatch(kernel, {.bind = {buffers[step < 12 ? step / 6 : dice.below(3)]}});
        graph.fill(buffers[0].slice(0, 4), 0);
        graph.copy(buffers[0].slice(0, 4), buffers[1].slice(0, 4));
        graph.copy(buffers[1].slice(0, 4), buffers[2].slice(0, 4));
        graph.copy(buffers[2].slice(0, 4), buffers[0].slice(0, 4));
      }
      last = must(device_.compile(graph));
      run(last);
    }
  });
  EXPECT_GT(calls["vkFreeDescriptorSets"], 0U);
  EXPECT_LE(calls["vkAllocateDescriptorSets"] - calls["vkFreeDescriptorSets"], 3U * 32);
}

TEST_F(DriverCalls, TakeMorePoolsWhenBindingsOutgrowOne) {
  device_ = must(open());
  constexpr std::uint32_t kCells = 1500;
  const std::uint64_t step = alignment();
  const Buffer cells = zeroed("cells", kCells * step);
  Words expected(cells.size() / 4);
  Graph graph;
  for (std::uint32_t cell = 0; cell < kCells; ++cell) {
    advance(graph, cells.slice(cell * step, 4), cell);
    expected[cell * step / 4] = cell;
  }
  EXPECT_GT(tally([&] { run(graph); })["vkCreateDescriptorPool"], 1U);
  EXPECT_SAME(words_in(cells), expected);
}

TEST_F(DriverCalls, OfAReplayAreOneSubmit) {
  device_ = must(open());
  const Buffer state = zeroed("state", 64);
  Graph graph;
  const Slot slot = graph.slot("slot", 64);
  for (std::uint32_t i = 0; i < 10; ++i) advance(graph, slot, i);
  const Program program = must(device_.compile(graph));
  run(program, {{slot, state}});
  EXPECT_EQ(tally([&] { run(program, {{slot, state}}); }), (Tally{{"vkQueueSubmit2", 1}}));
}

TEST_F(DriverCalls, CarryLabelsToDebuggers) {
  device_ = must(open());
  zeroed("the weights", 64);
  const Kernel idle =
      must(device_.create_kernel({.label = "the kernel", .bundle = bundle_named("idle")}));
  must(device_.create_bind_group({.kernel = idle}));
  EXPECT_THAT(shim().object_names, testing::IsSupersetOf({"the weights", "the kernel"}));
}

TEST_F(DriverCalls, GoToACopyEngineWhereThereIsOne) {
  shim().devices = {{.copy_engine = true}};
  device_ = must(open());
  EXPECT_TRUE(device_.info().has(capability::transfer_queue));
  Trial trial(device_);
  trial.start(1);
  for (const bool dispatches : {true, false}) trial.add_piece(dispatches, 10);
  for (int i = 0; i < 100; ++i) trial.do_something();
  trial.check();
  EXPECT_THAT(shim().pool_families, testing::ElementsAre(0, 1));
  EXPECT_EQ(shim().exclusive_buffers, 0U) << "such a buffer would need its ownership transferred";
}

}  // namespace
}  // namespace halyard::test
