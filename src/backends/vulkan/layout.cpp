#include "backends/vulkan/layout.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/vulkan/device.hpp"

namespace halyard::vulkan {
namespace {

constexpr std::uint32_t kPlacesInPool = 1 << 14;
/// Up to this many patterns each keep their sets, so that a steady state frees none.
constexpr std::size_t kFewPatterns = 16;
constexpr std::uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;

/// By HALYARD_BINDING_*, and then the same for dynamic places.
constexpr std::array kTypes{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                            VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC,
                            VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC};

VkDescriptorType type_of(const HalyardPlace& place) {
  return kTypes[place.kind + ((place.flags & HALYARD_PLACE_DYNAMIC) != 0 ? 2 : 0)];
}

bool is_late(const HalyardPlace& place) { return (place.flags & HALYARD_PLACE_LATE) != 0; }

Owner<VkDescriptorSetLayout> create_layout(const Device& device,
                                           std::span<const HalyardPlace> places) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorBindingFlags> flags;
  for (const HalyardPlace& place : places) {
    bindings.push_back({place.binding, type_of(place), 1, VK_SHADER_STAGE_COMPUTE_BIT});
    flags.push_back(is_late(place) ? VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT : 0);
  }
  const VkDescriptorSetLayoutBindingFlagsCreateInfo late{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = count(flags),
      .pBindingFlags = flags.data()};
  VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = count(bindings),
                                       .pBindings = bindings.data()};
  if (std::ranges::any_of(places, is_late)) {
    info.pNext = &late;
    info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
  }
  return create(device.handle.get(), device.vk.CreateDescriptorSetLayout,
                device.vk.DestroyDescriptorSetLayout, info, "vkCreateDescriptorSetLayout");
}

}  // namespace

SetPool::SetPool(const Device& device, std::span<const HalyardPlace> places)
    : device_(device), layout_(create_layout(device, places)) {
  for (const HalyardPlace& place : places) {
    places_.resize(place.binding + 1);
    places_.back() = {type_of(place), is_late(place)};
    if (is_late(place)) pool_flags_ |= VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
  }
  for (const VkDescriptorType type : kTypes) {
    const auto of_type = static_cast<std::uint32_t>(std::ranges::count(places, type, type_of));
    if (of_type > 0) per_set_.push_back({type, of_type});
  }
  // A layout with many places gets fewer sets to a pool.
  largest_pool_ = std::max(kPlacesInPool / std::max(count(places), 1U), 1U);
}

/// Each write covers a run of neighbouring bindings of one sort.
void SetPool::write(VkDescriptorSet set, abi::Items<HalyardDescriptor> descriptors,
                    abi::Items<HalyardResource> resources, bool only_late,
                    HalyardCounters& counters) const {
  std::array<VkDescriptorBufferInfo, 16> ranges;
  for (std::uint32_t next = 0; next < descriptors.size();) {
    const std::uint32_t first = descriptors[next].binding;
    if (only_late && !places_[first].late) {
      ++next;
      continue;
    }
    std::uint32_t run = 0;
    for (; run < ranges.size() && next < descriptors.size(); ++run, ++next) {
      const auto& [binding, range] = descriptors[next];
      if (binding != first + run || places_[binding] != places_[first]) break;
      ranges[run] = locate(range, resources[range.resource]);
    }
    const VkWriteDescriptorSet info{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstSet = set,
                                    .dstBinding = first,
                                    .descriptorCount = run,
                                    .descriptorType = places_[first].type,
                                    .pBufferInfo = ranges.data()};
    device_.vk.UpdateDescriptorSets(device_.handle.get(), 1, &info, 0, nullptr);
    counters.descriptor_writes += run;
  }
}

SetPool::Allocated SetPool::take(Shelf& shelf, HalyardCounters& counters) {
  if (!shelf.idle.empty()) {
    const Allocated idle = shelf.idle.back();
    shelf.idle.pop_back();
    --idle_count_;
    return idle;
  }
  if (shelf.idle.capacity() == shelf.owned) shelf.idle.reserve((2 * shelf.owned) + 1);

  Allocated fresh{.pool = shelves_.size() > kFewPatterns ? free_an_idle_set() : VK_NULL_HANDLE};
  if (fresh.pool == VK_NULL_HANDLE) {
    if (left_in_pool_ == 0) add_pool(counters);
    fresh.pool = pools_.back().get();
    --left_in_pool_;
  }
  VkDescriptorSetLayout layout = layout_.get();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = fresh.pool,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  const VkResult result =
      device_.vk.AllocateDescriptorSets(device_.handle.get(), &info, &fresh.set);
  if (result != VK_SUCCESS) left_in_pool_ = 0;  // A pool that fails is given up.
  check(result, "vkAllocateDescriptorSets");
  ++shelf.owned;
  return fresh;
}

VkDescriptorPool SetPool::free_an_idle_set() {
  if (idle_count_ == 0) return VK_NULL_HANDLE;
  const auto other =
      std::ranges::find_if(shelves_, [](auto& it) { return !it.second.idle.empty(); });
  Shelf& shelf = other->second;
  const Allocated idle = shelf.idle.back();
  shelf.idle.pop_back();
  --idle_count_;
  if (--shelf.owned == 0) shelves_.erase(other);
  device_.vk.FreeDescriptorSets(device_.handle.get(), idle.pool, 1, &idle.set);  // It cannot fail.
  return idle.pool;
}

void SetPool::add_pool(HalyardCounters& counters) {
  const std::uint32_t capacity =
      std::clamp(2 * pool_capacity_, (largest_pool_ + 15) / 16, largest_pool_);
  std::vector<VkDescriptorPoolSize> sizes = per_set_;
  for (VkDescriptorPoolSize& size : sizes) size.descriptorCount *= capacity;
  pools_.push_back(create(
      device_.handle.get(), device_.vk.CreateDescriptorPool, device_.vk.DestroyDescriptorPool,
      VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                 .flags = pool_flags_,
                                 .maxSets = capacity,
                                 .poolSizeCount = count(sizes),
                                 .pPoolSizes = sizes.data()},
      "vkCreateDescriptorPool"));
  left_in_pool_ = pool_capacity_ = capacity;
  ++counters.allocations;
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
    held_ = pool.take(*shelf_, counters);
  }
  pool.write(held_.set, descriptors, resources, false, counters);
  ++counters.descriptor_sets;
}

void Set::rewrite_late(abi::Items<HalyardDescriptor> descriptors,
                       abi::Items<HalyardResource> resources, HalyardCounters& counters) {
  pool_->write(held_.set, descriptors, resources, true, counters);
}

Set::Set(Set&& other) noexcept
    : held_(std::exchange(other.held_, {})), pool_(other.pool_), shelf_(other.shelf_) {}

Set::~Set() {
  if (held_.set == VK_NULL_HANDLE) return;
  const std::scoped_lock lock(pool_->mutex_);
  shelf_->idle.push_back(held_);
  ++pool_->idle_count_;
}

Layout::Layout(const Device& device, const HalyardLayoutDesc& desc) {
  std::vector<std::vector<HalyardPlace>> places;
  for (const HalyardPlace& place : abi::Items<HalyardPlace>(desc.places)) {
    places.resize(place.set + 1);
    places.back().push_back(place);
  }
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(places.size());
  for (const auto& of_set : places) layouts.push_back(sets_.emplace_back(device, of_set).layout());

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
