// wgpu-native in its best ordinary use. WebGPU cannot replay compute work, so only the encoding is
// left to each submission.
#include <fmt/format.h>
#include <wgpu.h>

#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "runners/runner.hpp"

namespace halyard::bench {
namespace {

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
  void operator()(WGPUShaderModule object) const { wgpuShaderModuleRelease(object); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

template <class Handle>
Owned<Handle> own(Handle handle) {
  return Owned<Handle>(handle);
}

WGPUStringView view(std::string_view text) { return {text.data(), text.size()}; }

Owned<WGPUInstance> create_instance() {
  // Naming any flag replaces the defaults, so validation layers and debug information are off.
  const WGPUInstanceExtras extras{
      .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
      .backends = WGPUInstanceBackend_Vulkan,
      .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor desc{.nextInChain = &extras.chain};
  return own(wgpuCreateInstance(&desc));
}

Owned<WGPUAdapter> find_adapter(WGPUInstance instance, DeviceIdentity identity) {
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

class WgpuRunner final : public Runner {
 public:
  explicit WgpuRunner(DeviceIdentity identity) {
    const Owned<WGPUAdapter> adapter = find_adapter(instance_.get(), identity);
    WGPULimits limits{};
    wgpuAdapterGetLimits(adapter.get(), &limits);
    const auto subgroups = static_cast<WGPUFeatureName>(WGPUNativeFeature_Subgroup);
    const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* self,
                             void*) { static_cast<WgpuRunner*>(self)->keep_error(message); };
    const auto on_device = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message,
                              void* self, void*) {
      static_cast<WgpuRunner*>(self)->device_.reset(device);
      if (device == nullptr) static_cast<WgpuRunner*>(self)->keep_error(message);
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

  std::string_view name() const override { return "wgpu"; }
  std::unique_ptr<Job> load(const Workload& workload) override;

  WGPUDevice device() const { return device_.get(); }
  WGPUQueue queue() const { return queue_.get(); }

  Owned<WGPUBuffer> create_buffer(std::uint64_t size, WGPUBufferUsage usage) const {
    const WGPUBufferDescriptor desc{.usage = usage | WGPUBufferUsage_CopyDst, .size = size};
    return own(wgpuDeviceCreateBuffer(device(), &desc));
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

/// Explicit, and shared by all kernels of a shader.
struct Layout {
  Bundle shader;
  Owned<WGPUBindGroupLayout> group;
  Owned<WGPUPipelineLayout> pipeline;
};

Layout create_layout(WGPUDevice device, const Shader& shader) {
  std::vector<WGPUBindGroupLayoutEntry> entries;
  for (const BindingInfo& binding : shader.entry_point().bindings) {
    const auto type = writes(binding.access) ? WGPUBufferBindingType_Storage
                                             : WGPUBufferBindingType_ReadOnlyStorage;
    // Without a minimum size, wgpu would check each binding's size at each dispatch.
    entries.push_back({.binding = binding.binding,
                       .visibility = WGPUShaderStage_Compute,
                       .buffer = {.type = type, .minBindingSize = 16}});
  }
  const WGPUBindGroupLayoutDescriptor group_desc{.entryCount = entries.size(),
                                                 .entries = entries.data()};
  WGPUBindGroupLayout group = wgpuDeviceCreateBindGroupLayout(device, &group_desc);
  const WGPUPipelineLayoutDescriptor desc{.bindGroupLayoutCount = 1, .bindGroupLayouts = &group};
  return {shader.bundle, own(group), own(wgpuDeviceCreatePipelineLayout(device, &desc))};
}

Owned<WGPUComputePipeline> create_pipeline(WGPUDevice device, const Layout& layout,
                                           const KernelSpec& spec) {
  std::string code(spec.shader.wgsl);
  for (const auto& [name, value] : spec.constants) {
    code += fmt::format("const {} = {}u;\n", name, value);
  }
  const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                    .code = view(code)};
  const WGPUShaderModuleDescriptor module_desc{.nextInChain = &source.chain};
  const auto module = own(wgpuDeviceCreateShaderModule(device, &module_desc));
  const WGPUComputePipelineDescriptor desc{
      .layout = layout.pipeline.get(),
      .compute = {.module = module.get(), .entryPoint = view("main")}};
  return own(wgpuDeviceCreateComputePipeline(device, &desc));
}

class WgpuJob final : public Job {
 public:
  WgpuJob(const WgpuRunner& gpu, const Workload& workload) : gpu_(gpu), workload_(workload) {
    // wgpu tracks whole buffers, so ranges of one arena would all depend on each other.
    for (const auto& [size, contents, placement] : workload.buffers) {
      buffers_.push_back(
          gpu.create_buffer(size, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc));
      if (contents.empty()) continue;
      wgpuQueueWriteBuffer(gpu.queue(), buffers_.back().get(), 0, contents.data(), size);
      gpu.submit([](WGPUCommandEncoder) {});  // Lets the staging memory go.
      gpu.wait();
    }
    for (const KernelSpec& spec : workload.kernels) {
      if (layouts_.empty() || layouts_.back().shader != spec.shader.bundle) {
        layouts_.push_back(create_layout(gpu.device(), spec.shader));
      }
      pipelines_.push_back(create_pipeline(gpu.device(), layouts_.back(), spec));
      group_layouts_.push_back(layouts_.back().group.get());
    }
    for (const Step& step : workload.steps) {
      auto& groups = groups_.emplace_back();
      if (!workload.uses_slot(step)) {
        groups.push_back(create_group(step, 0));
      } else if (workload.reuse != Reuse::fixed_bindings) {
        for (std::size_t i = 0; i < workload.slot_sets.size(); ++i) {
          groups.push_back(create_group(step, i));
        }
      }
    }
    gpu.throw_any_error();
  }

  void submit(std::size_t slot_set) override {
    gpu_.submit([&](WGPUCommandEncoder encoder) {
      const auto pass = own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
      WGPUComputePipeline bound = nullptr;
      for (std::size_t i = 0; i < workload_.steps.size(); ++i) {
        const Step& step = workload_.steps[i];
        if (bound != pipelines_[step.kernel].get()) {
          bound = pipelines_[step.kernel].get();
          wgpuComputePassEncoderSetPipeline(pass.get(), bound);
        }
        const auto& prepared = groups_[i];
        const auto fresh = prepared.empty() ? create_group(step, slot_set) : nullptr;
        const auto& group = fresh ? fresh : prepared[prepared.size() == 1 ? 0 : slot_set];
        wgpuComputePassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
        wgpuComputePassEncoderDispatchWorkgroups(pass.get(), step.groups, 1, 1);
      }
      wgpuComputePassEncoderEnd(pass.get());
    });
  }

  bool poll() override { return wgpuDevicePoll(gpu_.device(), false, nullptr) != 0; }
  void wait() override { gpu_.wait(); }

  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    const std::size_t size = words.size_bytes();
    const auto staging = gpu_.create_buffer(size, WGPUBufferUsage_MapRead);
    gpu_.submit([&](WGPUCommandEncoder encoder) {
      wgpuCommandEncoderCopyBufferToBuffer(encoder, buffers_[buffer].get(), 0, staging.get(), 0,
                                           size);
    });
    WGPUMapAsyncStatus status = WGPUMapAsyncStatus_Unknown;
    const auto on_mapped = [](WGPUMapAsyncStatus outcome, WGPUStringView, void* kept, void*) {
      *static_cast<WGPUMapAsyncStatus*>(kept) = outcome;
    };
    wgpuBufferMapAsync(staging.get(), WGPUMapMode_Read, 0, size,
                       {.callback = on_mapped, .userdata1 = &status});
    gpu_.wait();
    if (status != WGPUMapAsyncStatus_Success) throw std::runtime_error("wgpu: mapping failed");
    std::memcpy(words.data(), wgpuBufferGetConstMappedRange(staging.get(), 0, size), size);
  }

 private:
  Owned<WGPUBindGroup> create_group(const Step& step, std::size_t slot_set) const {
    std::vector<WGPUBindGroupEntry> entries;
    entries.reserve(step.bind.size());
    for (const BufferId buffer : step.bind) {
      entries.push_back({.binding = static_cast<std::uint32_t>(entries.size()),
                         .buffer = buffers_[workload_.resolve(buffer, slot_set)].get(),
                         .size = WGPU_WHOLE_SIZE});
    }
    const WGPUBindGroupDescriptor desc{.layout = group_layouts_[step.kernel],
                                       .entryCount = entries.size(),
                                       .entries = entries.data()};
    return own(wgpuDeviceCreateBindGroup(gpu_.device(), &desc));
  }

  const WgpuRunner& gpu_;
  const Workload& workload_;
  std::vector<Owned<WGPUBuffer>> buffers_;
  std::vector<Layout> layouts_;
  std::vector<Owned<WGPUComputePipeline>> pipelines_;
  std::vector<WGPUBindGroupLayout> group_layouts_;  ///< By kernel.
  /// For each step: its one group, one for each slot set, or none if they cannot be prepared.
  std::vector<std::vector<Owned<WGPUBindGroup>>> groups_;
};

std::unique_ptr<Job> WgpuRunner::load(const Workload& workload) {
  return std::make_unique<WgpuJob>(*this, workload);
}

}  // namespace

std::unique_ptr<Runner> open_wgpu_runner(DeviceIdentity identity) {
  return std::make_unique<WgpuRunner>(identity);
}

}  // namespace halyard::bench
