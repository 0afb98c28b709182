#pragma once

#include <wgpu.h>

#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runners/device_identity.hpp"

namespace halyard::bench::wgpu {

struct Release {
  void operator()(WGPUAdapter object) const { wgpuAdapterRelease(object); }
  void operator()(WGPUBindGroup object) const { wgpuBindGroupRelease(object); }
  void operator()(WGPUBindGroupLayout object) const { wgpuBindGroupLayoutRelease(object); }
  void operator()(WGPUBuffer object) const { wgpuBufferRelease(object); }
  void operator()(WGPUCommandBuffer object) const { wgpuCommandBufferRelease(object); }
  void operator()(WGPUCommandEncoder object) const { wgpuCommandEncoderRelease(object); }
  void operator()(WGPUComputePassEncoder object) const { wgpuComputePassEncoderRelease(object); }
  void operator()(WGPUComputePipeline object) const { wgpuComputePipelineRelease(object); }
  void operator()(WGPUDevice object) const { wgpuDeviceRelease(object); }
  void operator()(WGPUInstance object) const { wgpuInstanceRelease(object); }
  void operator()(WGPUPipelineLayout object) const { wgpuPipelineLayoutRelease(object); }
  void operator()(WGPUQueue object) const { wgpuQueueRelease(object); }
  void operator()(WGPURenderBundle object) const { wgpuRenderBundleRelease(object); }
  void operator()(WGPURenderBundleEncoder object) const { wgpuRenderBundleEncoderRelease(object); }
  void operator()(WGPURenderPassEncoder object) const { wgpuRenderPassEncoderRelease(object); }
  void operator()(WGPURenderPipeline object) const { wgpuRenderPipelineRelease(object); }
  void operator()(WGPUSampler object) const { wgpuSamplerRelease(object); }
  void operator()(WGPUShaderModule object) const { wgpuShaderModuleRelease(object); }
  void operator()(WGPUTexture object) const { wgpuTextureRelease(object); }
  void operator()(WGPUTextureView object) const { wgpuTextureViewRelease(object); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

template <class Handle>
Owned<Handle> own(Handle handle) {
  return Owned<Handle>(handle);
}

inline WGPUStringView view(std::string_view text) { return {text.data(), text.size()}; }

inline Owned<WGPUInstance> create_instance() {
  // Naming any flag replaces the defaults, so validation layers and debug information are off.
  WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                            .backends = WGPUInstanceBackend_Vulkan,
                            .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor desc{.nextInChain = &extras.chain};
  return own(wgpuCreateInstance(&desc));
}

inline Owned<WGPUAdapter> find_adapter(WGPUInstance instance, DeviceIdentity identity) {
  std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  wgpuInstanceEnumerateAdapters(instance, nullptr, handles.data());
  std::vector<Owned<WGPUAdapter>> adapters(handles.begin(), handles.end());
  for (Owned<WGPUAdapter>& adapter : adapters) {
    WGPUAdapterInfo info{};
    wgpuAdapterGetInfo(adapter.get(), &info);
    const bool alike = info.vendorID == identity.vendor_id && info.deviceID == identity.device_id;
    wgpuAdapterInfoFreeMembers(info);
    if (alike && identity.ordinal-- == 0) return std::move(adapter);
  }
  throw std::runtime_error("wgpu does not list the device that Halyard opened");
}

struct Layout {
  Owned<WGPUBindGroupLayout> group;
  Owned<WGPUPipelineLayout> pipeline;
};

/// A device and its queue. It cannot move, as its callbacks hold its address.
class Gpu {
 public:
  explicit Gpu(DeviceIdentity identity) {
    const Owned<WGPUAdapter> adapter = find_adapter(instance_.get(), identity);
    WGPULimits limits{};
    wgpuAdapterGetLimits(adapter.get(), &limits);
    const auto subgroups = static_cast<WGPUFeatureName>(WGPUNativeFeature_Subgroup);
    const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* self,
                             void*) { static_cast<Gpu*>(self)->keep_error(message); };
    const auto on_device = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message,
                              void* self, void*) {
      static_cast<Gpu*>(self)->device_.reset(device);
      if (device == nullptr) static_cast<Gpu*>(self)->keep_error(message);
    };
    const WGPUDeviceDescriptor desc{
        .requiredFeatureCount = 1,
        .requiredFeatures = &subgroups,
        .requiredLimits = &limits,
        .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = this}};
    // wgpu-native calls back before it returns.
    wgpuAdapterRequestDevice(adapter.get(), &desc, {.callback = on_device, .userdata1 = this});
    throw_any_error();
    queue_ = own(wgpuDeviceGetQueue(device()));
  }

  WGPUDevice device() const { return device_.get(); }
  WGPUQueue queue() const { return queue_.get(); }

  Owned<WGPUBuffer> create_buffer(std::uint64_t size, WGPUBufferUsage usage) const {
    const WGPUBufferDescriptor desc{.usage = usage | WGPUBufferUsage_CopyDst, .size = size};
    return own(wgpuDeviceCreateBuffer(device(), &desc));
  }

  Layout create_layout(std::span<const WGPUBindGroupLayoutEntry> entries) const {
    const WGPUBindGroupLayoutDescriptor group_desc{.entryCount = entries.size(),
                                                   .entries = entries.data()};
    WGPUBindGroupLayout group = wgpuDeviceCreateBindGroupLayout(device(), &group_desc);
    const WGPUPipelineLayoutDescriptor desc{.bindGroupLayoutCount = 1, .bindGroupLayouts = &group};
    return {own(group), own(wgpuDeviceCreatePipelineLayout(device(), &desc))};
  }

  Owned<WGPUShaderModule> create_module(std::string_view code) const {
    WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = view(code)};
    const WGPUShaderModuleDescriptor desc{.nextInChain = &source.chain};
    return own(wgpuDeviceCreateShaderModule(device(), &desc));
  }

  Owned<WGPUComputePipeline> create_pipeline(WGPUPipelineLayout layout,
                                             std::string_view code) const {
    const auto module = create_module(code);
    const WGPUComputePipelineDescriptor desc{
        .layout = layout, .compute = {.module = module.get(), .entryPoint = view("main")}};
    return own(wgpuDeviceCreateComputePipeline(device(), &desc));
  }

  template <class Encode>
  void submit(const Encode& encode) const {
    const auto encoder = own(wgpuDeviceCreateCommandEncoder(device(), nullptr));
    encode(encoder.get());
    const auto commands = own(wgpuCommandEncoderFinish(encoder.get(), nullptr));
    throw_any_error();  // Submitting invalid commands would abort the process.
    WGPUCommandBuffer handle = commands.get();
    wgpuQueueSubmit(queue(), 1, &handle);
  }

  void wait() const {
    wgpuDevicePoll(device(), true, nullptr);
    throw_any_error();
  }

  void read(WGPUBuffer buffer, std::span<std::uint32_t> words) const {
    const std::size_t size = words.size_bytes();
    const auto staging = create_buffer(size, WGPUBufferUsage_MapRead);
    submit([&](WGPUCommandEncoder encoder) {
      wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, 0, staging.get(), 0, size);
    });
    WGPUMapAsyncStatus status = WGPUMapAsyncStatus_Error;
    const auto on_mapped = [](WGPUMapAsyncStatus outcome, WGPUStringView, void* kept, void*) {
      *static_cast<WGPUMapAsyncStatus*>(kept) = outcome;
    };
    wgpuBufferMapAsync(staging.get(), WGPUMapMode_Read, 0, size,
                       {.callback = on_mapped, .userdata1 = &status});
    wait();
    if (status != WGPUMapAsyncStatus_Success) throw std::runtime_error("wgpu: mapping failed");
    std::memcpy(words.data(), wgpuBufferGetConstMappedRange(staging.get(), 0, size), size);
  }

  void throw_any_error() const {
    if (!error_.empty()) throw std::runtime_error(error_);
  }

 private:
  /// A callback cannot throw through wgpu's frames.
  void keep_error(WGPUStringView message) {
    if (error_.empty()) error_ = "wgpu: " + std::string(message.data, message.length);
  }

  std::string error_;
  Owned<WGPUInstance> instance_ = create_instance();
  Owned<WGPUDevice> device_;
  Owned<WGPUQueue> queue_;
};

/// Learns without blocking whether a queue's work is done. What wgpuDevicePoll returns is no guide:
/// without waiting, it says true while work is running.
class Completion {
 public:
  bool poll(const Gpu& gpu) {
    if (!asked_) {
      done_ = false;
      const auto on_done = [](WGPUQueueWorkDoneStatus, WGPUStringView, void* done, void*) {
        *static_cast<bool*>(done) = true;
      };
      wgpuQueueOnSubmittedWorkDone(gpu.queue(), {.callback = on_done, .userdata1 = &done_});
    }
    wgpuDevicePoll(gpu.device(), false, nullptr);
    asked_ = !done_;
    return done_;
  }

 private:
  bool asked_ = false;
  bool done_ = false;
};

}  // namespace halyard::bench::wgpu
