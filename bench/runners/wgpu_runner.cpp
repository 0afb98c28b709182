// wgpu-native in its best ordinary use. WebGPU cannot replay compute work, so only the encoding is
// left to each submission.
#include <fmt/format.h>

#include <string>
#include <vector>

#include "runners/runner.hpp"
#include "runners/wgpu_gpu.hpp"

namespace halyard::bench {
namespace wgpu {
namespace {

/// Explicit, and shared by all kernels of a shader.
Layout create_layout(const Gpu& gpu, const Shader& shader) {
  std::vector<WGPUBindGroupLayoutEntry> entries;
  for (const BindingInfo& binding : shader.entry_point().bindings) {
    const auto type = writes(binding.access) ? WGPUBufferBindingType_Storage
                                             : WGPUBufferBindingType_ReadOnlyStorage;
    // Without a minimum size, wgpu would check each binding's size at each dispatch.
    entries.push_back({.binding = binding.binding,
                       .visibility = WGPUShaderStage_Compute,
                       .buffer = {.type = type, .minBindingSize = 16}});
  }
  return gpu.create_layout(entries);
}

Owned<WGPUComputePipeline> create_pipeline(const Gpu& gpu, const Layout& layout,
                                           const KernelSpec& spec) {
  std::string code(spec.shader.wgsl);
  for (const auto& [name, value] : spec.constants) {
    code += fmt::format("const {} = {}u;\n", name, value);
  }
  return gpu.create_pipeline(layout.pipeline.get(), code);
}

class WgpuJob final : public Job {
 public:
  WgpuJob(const Gpu& gpu, const Workload& workload, Batching batching)
      : gpu_(gpu), workload_(workload), batching_(batching) {
    // wgpu tracks whole buffers, so ranges of one arena would all depend on each other.
    for (const auto& [size, contents, placement] : workload.buffers) {
      buffers_.push_back(
          gpu.create_buffer(size, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc));
      if (contents.empty()) continue;
      wgpuQueueWriteBuffer(gpu.queue(), buffers_.back().get(), 0, contents.data(), size);
      gpu.submit([](WGPUCommandEncoder) {});  // Lets the staging memory go.
      gpu.wait();
    }
    Bundle shader;
    for (const KernelSpec& spec : workload.kernels) {
      if (shader != spec.shader.bundle) {
        shader = spec.shader.bundle;
        layouts_.push_back(create_layout(gpu, spec.shader));
      }
      pipelines_.push_back(create_pipeline(gpu, layouts_.back(), spec));
      group_layouts_.push_back(layouts_.back().group.get());
    }
    for (const Step& step : workload.steps) {
      auto& groups = groups_.emplace_back();
      if (workload.reuse == Reuse::nothing) continue;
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
    const std::size_t steps = workload_.steps.size();
    for (std::size_t part = 0; part < batching_.submissions; ++part) {
      const std::size_t end = steps * (part + 1) / batching_.submissions;
      const std::size_t per_pass = batching_.pass_for_each ? 1 : steps;
      gpu_.submit([&](WGPUCommandEncoder encoder) {
        for (std::size_t first = steps * part / batching_.submissions; first < end;
             first += per_pass)
          encode_pass(encoder, first, std::min(first + per_pass, end), slot_set);
      });
    }
  }

  bool poll() override { return completion_.poll(gpu_); }
  void wait() override { gpu_.wait(); }

  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    gpu_.read(buffers_[buffer].get(), words);
  }

 private:
  void encode_pass(WGPUCommandEncoder encoder, std::size_t first, std::size_t end,
                   std::size_t slot_set) const {
    const auto pass = own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
    WGPUComputePipeline bound = nullptr;
    for (std::size_t i = first; i < end; ++i) {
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
  }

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

  Completion completion_;
  const Gpu& gpu_;
  const Workload& workload_;
  Batching batching_;
  std::vector<Owned<WGPUBuffer>> buffers_;
  std::vector<Layout> layouts_;
  std::vector<Owned<WGPUComputePipeline>> pipelines_;
  std::vector<WGPUBindGroupLayout> group_layouts_;  ///< By kernel.
  /// For each step: its one group, one for each slot set, or none if they cannot be prepared.
  std::vector<std::vector<Owned<WGPUBindGroup>>> groups_;
};

class WgpuRunner final : public Runner {
 public:
  WgpuRunner(DeviceIdentity identity, Batching batching) : gpu_(identity), batching_(batching) {}

  std::string_view name() const override { return "wgpu"; }
  std::unique_ptr<Job> load(const Workload& workload) override {
    return std::make_unique<WgpuJob>(gpu_, workload, batching_);
  }

 private:
  Gpu gpu_;
  Batching batching_;
};

}  // namespace
}  // namespace wgpu

std::unique_ptr<Runner> open_wgpu_runner(DeviceIdentity identity, Batching batching) {
  return std::make_unique<wgpu::WgpuRunner>(identity, batching);
}

}  // namespace halyard::bench
