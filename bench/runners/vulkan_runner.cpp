// The floor: what an expert would write against Vulkan.
#include <algorithm>
#include <stdexcept>
#include <vector>

#include "runners/runner.hpp"
#include "runners/vulkan_gpu.hpp"

namespace halyard::bench {
namespace raw {
namespace {

constexpr std::uint64_t kStagingSize = std::uint64_t{32} << 20;
constexpr std::uint64_t kRangeAlignment = 256;  // The most that Vulkan lets a device ask for.

vk::raii::Pipeline create_pipeline(const vk::raii::Device& device, vk::PipelineLayout layout,
                                   const KernelSpec& spec) {
  const EntryPoint& entry_point = spec.shader.entry_point();
  std::vector<vk::SpecializationMapEntry> entries;
  std::vector<std::uint32_t> values;
  for (const auto& [name, value] : spec.constants) {
    const auto declared = std::ranges::find(entry_point.constants, name, &ConstantInfo::name);
    if (declared == entry_point.constants.end()) throw std::runtime_error("no constant " + name);
    entries.push_back({declared->id, count(bytes_of(values)), sizeof value});
    values.push_back(value);
  }
  const vk::SpecializationInfo constants{count(entries), entries.data(), bytes_of(values).size(),
                                         values.data()};

  const Variant& variant = entry_point.variants.front();
  const vk::raii::ShaderModule module = create_module(device, variant.code);
  const vk::PipelineShaderStageCreateInfo stage{.stage = vk::ShaderStageFlagBits::eCompute,
                                                .module = module,
                                                .pName = variant.symbol.c_str(),
                                                .pSpecializationInfo = &constants};
  return device.createComputePipeline(nullptr, {.stage = stage, .layout = layout});
}

class VulkanJob final : public Job {
 public:
  VulkanJob(const Gpu& gpu, const Workload& workload) : gpu_(gpu), workload_(workload) {
    create_buffers();
    create_pipelines();
    create_sets();
    for (std::size_t i = 0; i < (replays() ? workload.slot_sets.size() : 1); ++i) {
      recordings_.push_back(gpu.allocate_commands());
      if (replays()) record(recordings_.back(), i);
    }
  }

  void submit(std::size_t slot_set) override {
    const vk::raii::CommandBuffer& commands = recordings_[replays() ? slot_set : 0];
    if (workload_.reuse == Reuse::nothing) pool_.reset();
    if (!replays()) record(commands, slot_set);
    gpu_.submit(commands);
  }
  bool poll() override { return gpu_.poll(); }
  void wait() override { gpu_.wait(); }
  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    gpu_.read(ranges_[buffer], std::as_writable_bytes(words));
  }

 private:
  struct Dispatch {
    const Step* step = nullptr;
    vk::DescriptorSet set{};  ///< Null if it has to be written for each submission.
  };

  bool replays() const { return workload_.reuse == Reuse::everything; }

  void create_buffers() {
    std::uint64_t size = 0;
    for (const BufferSpec& spec : workload_.buffers) {
      ranges_.push_back({.offset = size, .range = spec.size});
      size += (spec.size + kRangeAlignment - 1) / kRangeAlignment * kRangeAlignment;
    }
    arena_ = gpu_.allocate(size, Memory::eDeviceLocal);
    gpu_.transfer([&](const auto& commands) { commands.fillBuffer(arena_.buffer, 0, size, 0); });
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      ranges_[i].buffer = arena_.buffer;
      gpu_.write(ranges_[i], bytes_of(workload_.buffers[i].contents));
    }
  }

  void create_pipelines() {
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    for (const KernelSpec& spec : workload_.kernels) {
      while (bindings.size() < spec.shader.entry_point().bindings.size()) {
        bindings.push_back({count(bindings), vk::DescriptorType::eStorageBuffer, 1,
                            vk::ShaderStageFlagBits::eCompute});
      }
    }
    set_layout_ = gpu_.device().createDescriptorSetLayout(
        {.bindingCount = count(bindings), .pBindings = bindings.data()});
    layout_ =
        gpu_.device().createPipelineLayout({.setLayoutCount = 1, .pSetLayouts = &*set_layout_});
    for (const KernelSpec& spec : workload_.kernels) {
      pipelines_.push_back(create_pipeline(gpu_.device(), layout_, spec));
    }
    descriptors_per_set_ = count(bindings);
  }

  void create_sets() {
    std::uint32_t sets = 0;
    for (const Step& step : workload_.steps) {
      sets += workload_.uses_slot(step) ? count(workload_.slot_sets) : 1;
    }
    const vk::DescriptorPoolSize size{vk::DescriptorType::eStorageBuffer,
                                      sets * descriptors_per_set_};
    pool_ = gpu_.device().createDescriptorPool(
        {.maxSets = sets, .poolSizeCount = 1, .pPoolSizes = &size});
    for (const Step& step : workload_.steps) {
      const bool is_late = workload_.reuse == Reuse::nothing || workload_.uses_slot(step);
      dispatches_.push_back({&step, is_late ? nullptr : create_set(step, 0)});
    }
    std::ranges::stable_sort(dispatches_, {}, [](const Dispatch& d) { return d.step->level; });
  }

  /// The set lives until the pool is reset.
  vk::DescriptorSet create_set(const Step& step, std::size_t slot_set) const {
    auto sets = gpu_.device().allocateDescriptorSets(
        {.descriptorPool = pool_, .descriptorSetCount = 1, .pSetLayouts = &*set_layout_});
    const vk::DescriptorSet set = sets.front().release();
    std::vector<vk::DescriptorBufferInfo> ranges;
    ranges.reserve(step.bind.size());
    for (const BufferId id : step.bind) ranges.push_back(ranges_[workload_.resolve(id, slot_set)]);
    const vk::WriteDescriptorSet write{.dstSet = set,
                                       .descriptorCount = count(ranges),
                                       .descriptorType = vk::DescriptorType::eStorageBuffer,
                                       .pBufferInfo = ranges.data()};
    gpu_.device().updateDescriptorSets(write, {});
    return set;
  }

  void record(const vk::raii::CommandBuffer& commands, std::size_t slot_set) const {
    constexpr auto kCompute = vk::PipelineBindPoint::eCompute;
    vk::CommandBufferBeginInfo begin;
    if (!replays()) begin.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit;
    commands.begin(begin);
    const Step* previous = nullptr;
    for (const auto& [step, set] : dispatches_) {
      if (previous != nullptr && previous->level != step->level) {
        barrier(commands, Stage::eComputeShader, Access::eShaderWrite, Stage::eComputeShader,
                Access::eShaderRead | Access::eShaderWrite);
      }
      if (previous == nullptr || previous->kernel != step->kernel) {
        commands.bindPipeline(kCompute, pipelines_[step->kernel]);
      }
      const vk::DescriptorSet bound = set ? set : create_set(*step, slot_set);
      commands.bindDescriptorSets(kCompute, layout_, 0, bound, {});
      commands.dispatch(step->groups, 1, 1);
      previous = step;
    }
    commands.end();
  }

  const Gpu& gpu_;
  const Workload& workload_;
  Allocation arena_;
  std::vector<vk::DescriptorBufferInfo> ranges_;
  std::uint32_t descriptors_per_set_ = 0;
  vk::raii::DescriptorSetLayout set_layout_ = nullptr;
  vk::raii::PipelineLayout layout_ = nullptr;
  std::vector<vk::raii::Pipeline> pipelines_;
  vk::raii::DescriptorPool pool_ = nullptr;
  std::vector<Dispatch> dispatches_;  ///< By level.
  std::vector<vk::raii::CommandBuffer> recordings_;
};

class VulkanRunner final : public Runner {
 public:
  VulkanRunner(DeviceIdentity identity, Robustness robustness)
      : gpu_(identity, robustness, kStagingSize) {}

  std::string_view name() const override { return "raw Vulkan"; }
  std::unique_ptr<Job> load(const Workload& workload) override {
    return std::make_unique<VulkanJob>(gpu_, workload);
  }

 private:
  Gpu gpu_;
};

}  // namespace
}  // namespace raw

std::unique_ptr<Runner> open_vulkan_runner(DeviceIdentity identity, Robustness robustness) {
  return std::make_unique<raw::VulkanRunner>(identity, robustness);
}

}  // namespace halyard::bench
