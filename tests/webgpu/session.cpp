#include "webgpu/session.hpp"

#include <cstdlib>
#include <ranges>

namespace halyard::test {

void WebGpuSession::open(bool validate) {
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet
  validate = validate && std::getenv("HALYARD_TEST_UNVALIDATED") == nullptr;
  setenv("HALYARD_VALIDATE", validate ? "1" : "0", 1);
  // NOLINTEND(concurrency-mt-unsafe)
  const auto on_log = [](WGPULogLevel, WGPUStringView message, void* self) {
    auto& session = *static_cast<WebGpuSession*>(self);
    const std::scoped_lock lock(session.mutex_);
    session.log_.push_back(string_of(message));
  };
  wgpuSetLogCallback(on_log, this);

  const WGPUInstanceFeatureName timed = WGPUInstanceFeatureName_TimedWaitAny;
  const WGPUInstanceDescriptor descriptor{.requiredFeatureCount = 1, .requiredFeatures = &timed};
  instance_ = wgpuCreateInstance(&descriptor);
  const auto take = [](auto, auto handle, WGPUStringView message, void* to, void*) {
    EXPECT_NE(handle, nullptr) << string_of(message);
    *static_cast<decltype(handle)*>(to) = handle;
  };
  wait(wgpuInstanceRequestAdapter(
      instance_, nullptr,
      {nullptr, WGPUCallbackMode_WaitAnyOnly, take, static_cast<void*>(&adapter_)}));
  ASSERT_NE(adapter_, nullptr);
  const auto on_lost = [](const WGPUDevice*, WGPUDeviceLostReason reason, WGPUStringView,
                          void* self,
                          void*) { static_cast<WebGpuSession*>(self)->losses_.push_back(reason); };
  const WGPUDeviceDescriptor wanted{
      .requiredFeatureCount = features_.size(),
      .requiredFeatures = features_.data(),
      .deviceLostCallbackInfo = {nullptr, WGPUCallbackMode_AllowSpontaneous, on_lost, this}};
  wait(wgpuAdapterRequestDevice(
      adapter_, &wanted,
      {nullptr, WGPUCallbackMode_WaitAnyOnly, take, static_cast<void*>(&device_)}));
  ASSERT_NE(device_, nullptr);
  queue_ = wgpuDeviceGetQueue(device_);
}

void WebGpuSession::TearDown() {
  // The device goes first, which every object has to survive.
  if (queue_ != nullptr) wgpuQueueRelease(queue_);
  if (device_ != nullptr) wgpuDeviceRelease(device_);
  if (adapter_ != nullptr) wgpuAdapterRelease(adapter_);
  if (instance_ != nullptr) wgpuInstanceRelease(instance_);
  for (const auto& release : releases_) release();
  wgpuSetLogCallback(nullptr, nullptr);
  EXPECT_THAT(log_, testing::IsEmpty());

  WGPUGlobalReport report;
  wgpuGenerateReport(nullptr, &report);
  EXPECT_EQ(report.hub.devices.numAllocated, 0U) << "something still holds the device";
}

WGPUWaitStatus WebGpuSession::wait(WGPUFuture future, std::uint64_t timeout_ns) const {
  WGPUFutureWaitInfo info{future};
  return wgpuInstanceWaitAny(instance_, 1, &info, timeout_ns);
}

std::string WebGpuSession::error_of(const std::function<void()>& body) const {
  wgpuDevicePushErrorScope(device_, WGPUErrorFilter_Validation);
  body();
  std::string error;
  const auto on_error = [](WGPUPopErrorScopeStatus, WGPUErrorType, WGPUStringView message, void* to,
                           void*) { *static_cast<std::string*>(to) = string_of(message); };
  wait(wgpuDevicePopErrorScope(device_, {nullptr, WGPUCallbackMode_WaitAnyOnly, on_error, &error}));
  return error;
}

HalyardWebGpuCounters WebGpuSession::counters() const {
  HalyardWebGpuCounters now;
  halyardWebGpuGetCounters(device_, &now, sizeof now);
  return now;
}

WGPUBuffer WebGpuSession::new_buffer(std::uint64_t size, WGPUBufferUsage usage) const {
  if ((usage & WGPUBufferUsage_MapRead) == 0) usage |= WGPUBufferUsage_CopySrc;
  if ((usage & WGPUBufferUsage_MapWrite) == 0) usage |= WGPUBufferUsage_CopyDst;
  const WGPUBufferDescriptor descriptor{
      .label = string_view_of("cargo"), .usage = usage, .size = size};
  return wgpuDeviceCreateBuffer(device_, &descriptor);
}

WGPUBuffer WebGpuSession::buffer(std::uint64_t size, WGPUBufferUsage usage) {
  return keep(new_buffer(size, usage), wgpuBufferRelease);
}

WGPUShaderModule WebGpuSession::module(std::string_view code) {
  WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, string_view_of(code)};
  const WGPUShaderModuleDescriptor descriptor{&source.chain};
  return keep(wgpuDeviceCreateShaderModule(device_, &descriptor), wgpuShaderModuleRelease);
}

WGPUComputePipeline WebGpuSession::pipeline(std::string_view code) {
  const WGPUComputePipelineDescriptor descriptor{.compute = {.module = module(code)}};
  return keep(wgpuDeviceCreateComputePipeline(device_, &descriptor), wgpuComputePipelineRelease);
}

WGPUBindGroup WebGpuSession::new_group(WGPUComputePipeline pipeline,
                                       std::initializer_list<BoundResource> resources) const {
  std::vector<WGPUBindGroupEntry> entries;
  for (const BoundResource& each : resources) {
    entries.push_back(each.entry);
    entries.back().binding = static_cast<std::uint32_t>(entries.size() - 1);
  }
  const WGPUBindGroupDescriptor descriptor{
      .layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0),
      .entryCount = entries.size(),
      .entries = entries.data()};
  WGPUBindGroup group = wgpuDeviceCreateBindGroup(device_, &descriptor);
  wgpuBindGroupLayoutRelease(descriptor.layout);
  return group;
}

void WebGpuSession::submit(const std::function<void(WGPUCommandEncoder)>& encode) const {
  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
  encode(encoder);
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
  wgpuQueueSubmit(queue_, 1, &commands);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(encoder);
}

void WebGpuSession::run_pass(const WGPURenderPassDescriptor& descriptor) const {
  submit([&](WGPUCommandEncoder encoder) {
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
  });
}

void WebGpuSession::dispatch(WGPUComputePipeline pipeline,
                             std::initializer_list<BoundResource> resources,
                             std::uint32_t groups) const {
  submit([&](WGPUCommandEncoder encoder) {
    WGPUBindGroup group = new_group(pipeline, resources);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, nullptr);
    wgpuBindGroupRelease(group);
    wgpuComputePassEncoderDispatchWorkgroups(pass, groups, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
  });
}

std::vector<std::uint32_t> WebGpuSession::read(WGPUBuffer from) const {
  const std::uint64_t size = wgpuBufferGetSize(from);
  WGPUBuffer staging = new_buffer(size, WGPUBufferUsage_MapRead);
  submit([&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, from, 0, staging, 0, size);
  });
  MapResult result;
  wait(wgpuBufferMapAsync(staging, WGPUMapMode_Read, 0, size, result.callback()));
  std::vector<std::uint32_t> words(size / 4);
  EXPECT_EQ(wgpuBufferReadMappedRange(staging, 0, words.data(), size), WGPUStatus_Success);
  wgpuBufferRelease(staging);
  return words;
}

WGPUBufferMapCallbackInfo MapResult::callback(WGPUCallbackMode mode) {
  const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView, void* self, void*) {
    static_cast<MapResult*>(self)->statuses.push_back(status);
  };
  return {nullptr, mode, on_mapped, this};
}

}  // namespace halyard::test
