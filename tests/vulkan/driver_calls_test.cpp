#include <gmock/gmock.h>

#include <cstdlib>
#include <map>

#include "support/trial.hpp"
#include "support/use_everything.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

using DriverCalls = ThroughShim;

using Tally = std::map<std::string_view, std::uint64_t>;

/// The calls that the shim watches, made while `work` runs.
Tally tally(const std::function<void()>& work) {
  Tally calls;
  shim().intercept = [&](std::string_view call) {
    ++calls[call];
    return std::nullopt;
  };
  work();
  shim().intercept = {};
  return calls;
}

TEST_F(DriverCalls, AreWhatTheCountersSay) {
  device_ = must(open());
  const Buffer first = zeroed("first", 64, Intent::upload);
  const Buffer second = zeroed("second", 64, Intent::upload);
  Program program;
  Tally calls = tally([&] {
    Graph graph;
    for (std::uint32_t i = 0; i < 6; ++i) advance(graph, i < 4 ? first : second, i / 2);
    combine(graph, first, first, second, 0);
    program = must(device_.compile(graph));
    run(program);
  });
  const Counters counters = program.counters();
  EXPECT_EQ(counters.dispatches, 7U);
  EXPECT_EQ(calls["vkCmdDispatch"], counters.dispatches);
  EXPECT_EQ(calls["vkCmdPipelineBarrier2"], counters.barriers + 1);
  EXPECT_EQ(calls["vkCmdBindPipeline"], counters.pipeline_binds);
  EXPECT_EQ(calls["vkCmdBindDescriptorSets"], counters.set_binds);
  EXPECT_EQ(calls["vkCmdPushConstants"], counters.push_updates);
  EXPECT_EQ(calls["vkCreatePipelineLayout"], counters.pipeline_layouts);
  EXPECT_EQ(calls["vkCreateComputePipelines"], counters.native_pipelines);
  EXPECT_EQ(calls["vkBeginCommandBuffer"], counters.recordings);
  EXPECT_THAT(shim().device_extensions, testing::Not(testing::Contains("VK_KHR_push_descriptor")));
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

TEST_F(DriverCalls, FailingInTurnLeakNothingAndLeaveTheDeviceWorking) {
  const auto attempt = [&](const auto& call) {
    auto result = call();
    if (result) return must(std::move(result));
    EXPECT_ERROR(result, out_of_memory);
    return must(call());
  };
  int calls = 0;
  for (int failing = 0; failing <= calls && !HasFailure(); ++failing) {
    SCOPED_TRACE("call " + std::to_string(failing));
    calls = 0;
    shim().intercept = [&](std::string_view call) {
      const bool can_fail = !call.starts_with("vkCmd") && !call.starts_with("vkDestroy") &&
                            call != "vkUpdateDescriptorSets";
      return can_fail && calls++ == failing ? std::optional(VK_ERROR_OUT_OF_DEVICE_MEMORY)
                                            : std::nullopt;
    };
    device_ = attempt([&] { return open(); });
    use_everything(device_, attempt);
    close();
    EXPECT_THAT(take_validation_errors(), testing::IsEmpty());
  }
  EXPECT_GT(calls, 20);
}

TEST_F(DriverCalls, ThatLoseTheDeviceAreReportedAsSuch) {
  device_ = must(open());
  const Buffer buffer = zeroed("buffer", 64);
  shim().intercept = [](std::string_view call) {
    return call == "vkQueueSubmit2" ? std::optional(VK_ERROR_DEVICE_LOST) : std::nullopt;
  };
  EXPECT_ERROR(device_.upload(buffer, bytes_of(1U)), device_lost, "vkQueueSubmit2");
}

TEST(ExitDeathTest, IsCleanWithADeviceStillAlive) {
  const auto exit_with_a_device = [] {
    // Made before the driver is loaded, so it is destroyed after the driver's own statics.
    static Buffer survivor;
    survivor = must(must(open_device({.name = "vulkan"})).create_buffer({.size = 1 << 20}));
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): that is the subject
  };
  EXPECT_EXIT(exit_with_a_device(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace halyard::test
