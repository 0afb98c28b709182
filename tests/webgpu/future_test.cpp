// Futures, callback modes, error scopes and the loss of a device.
#include <array>
#include <thread>

#include "webgpu/session.hpp"

namespace halyard::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class WebGpuFutures : public WebGpuSession {
 protected:
  WGPUFuture map(MapResult& result, WGPUCallbackMode mode) {
    mapped_ = buffer(16, WGPUBufferUsage_MapRead);
    return wgpuBufferMapAsync(mapped_, WGPUMapMode_Read, 0, 16, result.callback(mode));
  }

  struct Created {
    WGPUCreatePipelineAsyncStatus status{};
    WGPUComputePipeline pipeline = nullptr;
    std::string message;
  };

  Created create_async(std::string_view entry_point) {
    Created created;
    const auto on_created = [](WGPUCreatePipelineAsyncStatus status, WGPUComputePipeline pipeline,
                               WGPUStringView message, void* to, void*) {
      *static_cast<Created*>(to) = {status, pipeline, string_of(message)};
    };
    const WGPUComputePipelineDescriptor descriptor{
        .compute = {.module = module(kIncrement), .entryPoint = string_view_of(entry_point)}};
    wait(wgpuDeviceCreateComputePipelineAsync(
        device_, &descriptor, {nullptr, WGPUCallbackMode_WaitAnyOnly, on_created, &created}));
    return created;
  }

  WGPUBuffer mapped_ = nullptr;
};

TEST_F(WebGpuFutures, WaitAnyOnlyIsCalledBackByNothingElseAndOnlyOnce) {
  MapResult result;
  const WGPUFuture future = map(result, WGPUCallbackMode_WaitAnyOnly);
  read(buffer(4));
  wgpuInstanceProcessEvents(instance_);
  EXPECT_THAT(result.statuses, IsEmpty());
  EXPECT_EQ(wgpuBufferGetMapState(mapped_), WGPUBufferMapState_Pending);
  EXPECT_EQ(wait(future, 0), WGPUWaitStatus_Success);
  EXPECT_EQ(wait(future, 0), WGPUWaitStatus_Success);
  EXPECT_THAT(result.statuses, ElementsAre(WGPUMapAsyncStatus_Success));
  EXPECT_EQ(wgpuBufferGetMapState(mapped_), WGPUBufferMapState_Mapped);
}

TEST_F(WebGpuFutures, ProcessEventsCallsBackAndSubmittingDoesNot) {
  MapResult result;
  map(result, WGPUCallbackMode_AllowProcessEvents);
  read(buffer(4));
  EXPECT_THAT(result.statuses, IsEmpty());
  wgpuInstanceProcessEvents(instance_);
  EXPECT_THAT(result.statuses, ElementsAre(WGPUMapAsyncStatus_Success));
}

TEST_F(WebGpuFutures, APollDeliversEveryModeAndTheCallThatAsksDoesNot) {
  for (const auto mode : {WGPUCallbackMode_WaitAnyOnly, WGPUCallbackMode_AllowSpontaneous}) {
    int calls = 0;
    const auto count = [](WGPUQueueWorkDoneStatus, WGPUStringView, void* to, void*) {
      ++*static_cast<int*>(to);
    };
    wgpuQueueOnSubmittedWorkDone(queue_, {nullptr, mode, count, &calls});
    EXPECT_EQ(calls, 0);
    wgpuDevicePoll(device_, 1, nullptr);
    EXPECT_EQ(calls, 1);
  }
}

TEST_F(WebGpuFutures, AWaitTimesOutAndEndsAtTheFirstOfSeveral) {
  MapResult result;
  std::array<WGPUFutureWaitInfo, 2> futures{{{wgpuDeviceGetLostFuture(device_)}}};
  EXPECT_EQ(wait(futures[0].future, 1'000'000), WGPUWaitStatus_TimedOut);
  futures[1].future = map(result, WGPUCallbackMode_WaitAnyOnly);
  EXPECT_EQ(wgpuInstanceWaitAny(instance_, 2, futures.data(), UINT64_MAX), WGPUWaitStatus_Success);
  EXPECT_FALSE(futures[0].completed);
  EXPECT_TRUE(futures[1].completed);
}

TEST_F(WebGpuFutures, UnmappingOrDestroyingAbortsAMapping) {
  for (const auto abort : {wgpuBufferUnmap, wgpuBufferDestroy}) {
    MapResult result;
    const WGPUFuture future = map(result, WGPUCallbackMode_WaitAnyOnly);
    abort(mapped_);
    wait(future);
    EXPECT_THAT(result.statuses, ElementsAre(WGPUMapAsyncStatus_Aborted));
  }
}

TEST_F(WebGpuFutures, ReleasingEverythingCancelsWhatIsPending) {
  MapResult result;
  map(result, WGPUCallbackMode_WaitAnyOnly);
  WGPURequestDeviceStatus second{};
  const auto on_device = [](WGPURequestDeviceStatus status, WGPUDevice, WGPUStringView, void* to,
                            void*) { *static_cast<WGPURequestDeviceStatus*>(to) = status; };
  wgpuAdapterRequestDevice(adapter_, nullptr,
                           {nullptr, WGPUCallbackMode_WaitAnyOnly, on_device, &second});
  wgpuQueueRelease(std::exchange(queue_, nullptr));
  wgpuDeviceRelease(std::exchange(device_, nullptr));
  wgpuInstanceRelease(std::exchange(instance_, nullptr));
  EXPECT_THAT(result.statuses, ElementsAre(WGPUMapAsyncStatus_CallbackCancelled));
  EXPECT_EQ(second, WGPURequestDeviceStatus_CallbackCancelled);
}

TEST_F(WebGpuFutures, ADestroyedDeviceIsLostOnceAndReportsNoMoreErrors) {
  WGPUBuffer words = buffer(4);
  WGPUComputePipeline increment = pipeline(kIncrement);
  wgpuDeviceDestroy(device_);
  wgpuDeviceDestroy(device_);
  EXPECT_THAT(losses_, ElementsAre(WGPUDeviceLostReason_Destroyed));
  EXPECT_EQ(error_of([&] { dispatch(increment, {words, words}); }), "");
  MapResult result;
  wait(map(result, WGPUCallbackMode_WaitAnyOnly));
  EXPECT_THAT(result.statuses, ElementsAre(WGPUMapAsyncStatus_Aborted));
}

TEST_F(WebGpuFutures, AnAsynchronousPipelineRunsOrGivesItsErrorToTheCallbackAlone) {
  const Created good = create_async("main");
  ASSERT_EQ(good.status, WGPUCreatePipelineAsyncStatus_Success);
  WGPUBuffer words = buffer(8);
  dispatch(keep(good.pipeline, wgpuComputePipelineRelease), {words});
  EXPECT_THAT(read(words), ElementsAre(1, 0));

  const Created bad = create_async("absent");
  EXPECT_EQ(bad.status, WGPUCreatePipelineAsyncStatus_ValidationError);
  EXPECT_EQ(bad.pipeline, nullptr);
  EXPECT_THAT(bad.message, HasSubstr("no compute entry point called 'absent'"));
}

TEST_F(WebGpuFutures, CompilationInfoHasThePositionOfAnError) {
  WGPUShaderModule broken = nullptr;
  EXPECT_THAT(error_of([&] { broken = module("fn f() {\n  let x = absent;\n}"); }),
              HasSubstr("absent"));
  std::vector<std::uint64_t> place;
  const auto on_info = [](WGPUCompilationInfoRequestStatus, const WGPUCompilationInfo* info,
                          void* to, void*) {
    ASSERT_EQ(info->messageCount, 1U);
    const WGPUCompilationMessage& it = info->messages[0];
    *static_cast<std::vector<std::uint64_t>*>(to) = {it.lineNum, it.linePos, it.offset, it.length};
  };
  wait(wgpuShaderModuleGetCompilationInfo(
      broken, {nullptr, WGPUCallbackMode_WaitAnyOnly, on_info, &place}));
  EXPECT_THAT(place, ElementsAre(2, 11, 19, 6));
}

TEST_F(WebGpuFutures, AnErrorGoesToItsThreadsInnermostScopeOfItsKind) {
  const auto misuse = [&] { buffer(4, WGPUBufferUsage_MapRead | WGPUBufferUsage_Storage); };
  std::string inner;
  EXPECT_EQ(error_of([&] { inner = error_of(misuse); }), "");
  EXPECT_THAT(inner,
              HasSubstr("buffer 'cargo': the usage MapRead may only be combined with CopyDst"));

  EXPECT_EQ(error_of([&] {
              wgpuDevicePushErrorScope(device_, WGPUErrorFilter_OutOfMemory);
              misuse();
              wgpuDevicePopErrorScope(device_, {.mode = WGPUCallbackMode_AllowSpontaneous});
            }),
            inner);

  EXPECT_EQ(error_of([&] { std::thread(misuse).join(); }), "");
  EXPECT_THAT(std::exchange(log_, {}), ElementsAre(inner));
}

}  // namespace
}  // namespace halyard::test
