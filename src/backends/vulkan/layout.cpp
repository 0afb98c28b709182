#include "backends/vulkan/layout.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/vulkan/device.hpp"

namespace halyard::vulkan {
namespace {

constexpr std::uint32_t kSmallestPool = 64;
constexpr std::uint32_t kLargestPool = 1024;
constexpr std::uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;

/// By HALYARD_BINDING_*.
constexpr std::array kTypes{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER};

/// Each write covers a run of neighbouring bindings of one kind.
void write(const Device& device, VkDescriptorSet set, abi::Items<HalyardDescriptor> descriptors,
           abi::Items<HalyardResource> resources) {
  std::array<VkDescriptorBufferInfo, 16> ranges;
  for (std::uint32_t next = 0; next < descriptors.size();) {
    const HalyardDescriptor& first = descriptors[next];
    std::uint32_t run = 0;
    for (; run < ranges.size() && next < descriptors.size(); ++run, ++next) {
      const auto& [binding, kind, range] = descriptors[next];
      if (binding != first.binding + run || kind != first.kind) break;
      ranges[run] = locate(range, resources[range.resource]);
    }
    const VkWriteDescriptorSet info{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstSet = set,
                                    .dstBinding = first.binding,
                                    .descriptorCount = run,
                                    .descriptorType = kTypes[first.kind],
                                    .pBufferInfo = ranges.data()};
    device.vk.UpdateDescriptorSets(device.handle.get(), 1, &info, 0, nullptr);
  }
}

}  // namespace

SetPool::SetPool(const Device& device, std::span<const VkDescriptorSetLayoutBinding> bindings)
    : device_(device),
      layout_(create(device.handle.get(), device.vk.CreateDescriptorSetLayout,
                     device.vk.DestroyDescriptorSetLayout,
                     VkDescriptorSetLayoutCreateInfo{
                         .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                         .bindingCount = count(bindings),
                         .pBindings = bindings.data()},
                     "vkCreateDescriptorSetLayout")) {
  for (const VkDescriptorType type : kTypes) {
    const auto of_type = static_cast<std::uint32_t>(
        std::ranges::count(bindings, type, &VkDescriptorSetLayoutBinding::descriptorType));
    if (of_type > 0) per_set_.push_back({type, of_type});
  }
}

VkDescriptorSet SetPool::take(Shelf& shelf, HalyardCounters& counters) {
  VkDescriptorSet set = VK_NULL_HANDLE;
  if (!shelf.idle.empty()) {
    set = shelf.idle.back();
    shelf.idle.pop_back();
    return set;
  }
  if (shelf.idle.capacity() == shelf.owned) shelf.idle.reserve((2 * shelf.owned) + 1);

  if (left_in_pool_ == 0) {
    const std::uint32_t capacity = std::clamp(2 * pool_capacity_, kSmallestPool, kLargestPool);
    std::vector<VkDescriptorPoolSize> sizes = per_set_;
    for (VkDescriptorPoolSize& size : sizes) size.descriptorCount *= capacity;
    pools_.push_back(create(
        device_.handle.get(), device_.vk.CreateDescriptorPool, device_.vk.DestroyDescriptorPool,
        VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                   .maxSets = capacity,
                                   .poolSizeCount = count(sizes),
                                   .pPoolSizes = sizes.data()},
        "vkCreateDescriptorPool"));
    left_in_pool_ = pool_capacity_ = capacity;
    ++counters.allocations;
  }
  VkDescriptorSetLayout layout = layout_.get();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_.back().get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  const VkResult result = device_.vk.AllocateDescriptorSets(device_.handle.get(), &info, &set);
  left_in_pool_ = result == VK_SUCCESS ? left_in_pool_ - 1 : 0;  // A pool that fails is given up.
  check(result, "vkAllocateDescriptorSets");
  ++shelf.owned;
  return set;
}

Set::Set(SetPool& pool, abi::Items<HalyardDescriptor> descriptors,
         abi::Items<HalyardResource> resources, HalyardCounters& counters)
    : pool_(&pool) {
  std::uint64_t pattern = 0;
  for (const HalyardDescriptor& descriptor : descriptors) {
    pattern = (pattern + descriptor.binding + 1) * kOddMultiplier;
  }
  {
    const std::scoped_lock lock(pool.mutex_);
    shelf_ = &pool.shelves_[pattern];
    handle_ = pool.take(*shelf_, counters);
  }
  write(pool.device_, handle_, descriptors, resources);
  ++counters.descriptor_sets;
  counters.descriptor_writes += descriptors.size();
}

Set::Set(Set&& other) noexcept
    : handle_(std::exchange(other.handle_, VK_NULL_HANDLE)),
      pool_(other.pool_),
      shelf_(other.shelf_) {}

Set::~Set() {
  if (handle_ == VK_NULL_HANDLE) return;
  const std::scoped_lock lock(pool_->mutex_);
  shelf_->idle.push_back(handle_);
}

Layout::Layout(const Device& device, const HalyardLayoutDesc& desc) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings;
  for (const HalyardPlace& place : abi::Items<HalyardPlace>(desc.places)) {
    bindings.resize(place.set + 1);
    bindings.back().push_back({place.binding, kTypes[place.kind], 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(bindings.size());
  for (const auto& of_set : bindings)
    layouts.push_back(sets_.emplace_back(device, of_set).layout());

  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, desc.push_size};
  handle_ =
      create(device.handle.get(), device.vk.CreatePipelineLayout, device.vk.DestroyPipelineLayout,
             VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = count(layouts),
                                        .pSetLayouts = layouts.data(),
                                        .pushConstantRangeCount = desc.push_size > 0 ? 1U : 0U,
                                        .pPushConstantRanges = &push},
             "vkCreatePipelineLayout");
}

}  // namespace halyard::vulkan
