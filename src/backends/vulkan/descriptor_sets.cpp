#include "backends/vulkan/descriptor_sets.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/sampler.hpp"
#include "backends/vulkan/texture.hpp"

namespace halyard::vulkan {
namespace {

constexpr std::uint32_t kPlacesInPool = 1 << 14;
/// Up to this many patterns each keep their sets, so that a steady state frees none.
constexpr std::size_t kFewPatterns = 16;
constexpr std::uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;

/// By HALYARD_BINDING_*, and then the same for dynamic places.
constexpr std::array kTypes{
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,         VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,          VK_DESCRIPTOR_TYPE_SAMPLER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC};
constexpr std::uint32_t kKindCount = HALYARD_BINDING_STORAGE_TEXTURE + 1;

VkDescriptorType type_of(const HalyardPlace& place) {
  return kTypes[place.kind + ((place.flags & HALYARD_PLACE_DYNAMIC) != 0 ? kKindCount : 0)];
}

std::uint32_t elements_of(const HalyardPlace& place) { return std::max(place.array_size, 1U); }

bool is_late(const HalyardPlace& place) { return (place.flags & HALYARD_PLACE_LATE) != 0; }

VkDescriptorBindingFlags flags_of(const HalyardPlace& place) {
  if ((place.flags & HALYARD_PLACE_TABLE) != 0) {
    return VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
  }
  return is_late(place) ? VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT : 0;
}

bool are_pushed(std::span<const HalyardPlace> places) {
  return !places.empty() && (places.front().flags & HALYARD_PLACE_PUSHED) != 0;
}

bool has_sampler(const HalyardPlace& place) {
  return type_of(place) == VK_DESCRIPTOR_TYPE_SAMPLER ||
         type_of(place) == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

VkDescriptorImageInfo image_info(const HalyardImage& image) {
  VkDescriptorImageInfo info{};
  if (image.sampler != nullptr) info.sampler = from_abi(image.sampler).handle();
  if (image.view != nullptr) {
    info.imageView = from_abi(image.view).handle();
    info.imageLayout = from_abi(image.view).texture().layout(HALYARD_TEXTURE_SHADER);
  }
  return info;
}

VkDescriptorBufferInfo buffer_info(const HalyardRange& range, const SetContents& contents) {
  if (range.size == 0) return {VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
  return locate(range, contents.resources[range.resource]);
}

abi::Items<HalyardImage> images_in(const HalyardRange& range, const SetContents& contents) {
  return contents.images.slice(
      {static_cast<std::uint32_t>(range.offset), static_cast<std::uint32_t>(range.size)});
}

Owner<VkDescriptorSetLayout> create_layout(const Device& device,
                                           std::span<const HalyardPlace> places,
                                           VkShaderStageFlags stages) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorBindingFlags> flags;
  for (const HalyardPlace& place : places) {
    bindings.push_back({place.binding, type_of(place), elements_of(place), stages});
    flags.push_back(flags_of(place));
  }
  const VkDescriptorSetLayoutBindingFlagsCreateInfo late{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = count(flags),
      .pBindingFlags = flags.data()};
  VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = count(bindings),
                                       .pBindings = bindings.data()};
  if (std::ranges::any_of(places, flags_of)) {
    info.pNext = &late;
    info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
  }
  if (are_pushed(places)) info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
  return create(device.handle.get(), device.vk.CreateDescriptorSetLayout,
                device.vk.DestroyDescriptorSetLayout, info, "vkCreateDescriptorSetLayout");
}

}  // namespace

SetPool::SetPool(const Device& device, std::span<const HalyardPlace> places,
                 VkShaderStageFlags stages)
    : device_(device),
      is_pushed_(are_pushed(places)),
      layout_(create_layout(device, places, stages)) {
  for (const HalyardPlace& place : places) {
    places_.resize(place.binding + 1);
    places_.back() = {type_of(place), is_late(place), place.kind <= HALYARD_BINDING_UNIFORM_BUFFER};
    if (flags_of(place) != 0) pool_flags_ |= VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
    if (device.filler && has_sampler(place)) {
      filled_.push_back(place);
    }
  }
  std::uint32_t elements = 0;
  for (const VkDescriptorType type : kTypes) {
    std::uint32_t of_type = 0;
    for (const HalyardPlace& place : places)
      of_type += type_of(place) == type ? elements_of(place) : 0;
    if (of_type > 0) per_set_.push_back({type, of_type});
    elements += of_type;
  }
  // A layout with many places gets fewer sets to a pool.
  largest_pool_ = std::max(kPlacesInPool / std::max(elements, 1U), 1U);
}

SetPool::~SetPool() { device_.adapter.set_limits.release(alive_); }

/// In one call, as lavapipe makes a set for each.
void SetPool::push(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                   const SetContents& contents, HalyardCounters& counters) const {
  std::array<VkWriteDescriptorSet, kMaxPushedDescriptors> writes;
  std::array<VkDescriptorBufferInfo, kMaxPushedDescriptors> buffers;
  std::array<VkDescriptorImageInfo, kMaxPushedDescriptors> images;
  std::uint32_t written = 0;
  std::uint32_t elements = 0;
  for (const auto& [binding, range] : contents.descriptors) {
    const std::uint32_t first = elements;
    if (places_[binding].of_buffer) {
      buffers[elements++] = buffer_info(range, contents);
    } else {
      for (const HalyardImage& image : images_in(range, contents))
        images[elements++] = image_info(image);
    }
    writes[written++] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                         .dstBinding = binding,
                         .descriptorCount = elements - first,
                         .descriptorType = places_[binding].type,
                         .pImageInfo = &images[first],
                         .pBufferInfo = &buffers[first]};
  }
  device_.vk.CmdPushDescriptorSet(commands, point, layout, 0, written, writes.data());
  counters.descriptor_writes += elements;
}

std::uint64_t SetPool::pattern_of(abi::Items<HalyardDescriptor> descriptors) const {
  std::uint64_t pattern = 0;
  for (const auto& [binding, range] : descriptors) {
    const std::uint64_t elements = places_[binding].of_buffer ? 1 : range.size;
    pattern = (pattern + binding + (elements << 20)) * kOddMultiplier;
  }
  return pattern;
}

/// Each write of buffers covers a run of neighbouring bindings of one sort.
void SetPool::write(VkDescriptorSet set, const SetContents& contents, bool only_late,
                    HalyardCounters& counters) const {
  const abi::Items<HalyardDescriptor>& descriptors = contents.descriptors;
  std::array<VkDescriptorBufferInfo, 16> ranges;
  for (std::uint32_t next = 0; next < descriptors.size();) {
    const std::uint32_t first = descriptors[next].binding;
    if (only_late && !places_[first].late) {
      ++next;
      continue;
    }
    if (!places_[first].of_buffer) {
      const HalyardRange& range = descriptors[next++].range;
      write_images(set, first, images_in(range, contents));
      counters.descriptor_writes += range.size;
      continue;
    }
    std::uint32_t run = 0;
    for (; run < ranges.size() && next < descriptors.size(); ++run, ++next) {
      const auto& [binding, range] = descriptors[next];
      if (binding != first + run || places_[binding] != places_[first]) break;
      ranges[run] = buffer_info(range, contents);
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

void SetPool::write_images(VkDescriptorSet set, std::uint32_t binding,
                           abi::Items<HalyardImage> images) const {
  std::array<VkDescriptorImageInfo, 16> infos;
  for (std::uint32_t next = 0; next < images.size();) {
    VkWriteDescriptorSet info{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                              .dstSet = set,
                              .dstBinding = binding,
                              .dstArrayElement = next,
                              .descriptorType = places_[binding].type,
                              .pImageInfo = infos.data()};
    while (info.descriptorCount < infos.size() && next < images.size()) {
      infos[info.descriptorCount++] = image_info(images[next++]);
    }
    device_.vk.UpdateDescriptorSets(device_.handle.get(), 1, &info, 0, nullptr);
  }
}

SetPool::Allocated SetPool::take(Shelf& shelf, bool once, HalyardCounters& counters) {
  if (!shelf.idle.empty()) {
    if (shelf.idle.back().set == VK_NULL_HANDLE) allocate(shelf.idle.back(), once);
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
  allocate(fresh, once);
  ++shelf.owned;
  return fresh;
}

void SetPool::allocate(Allocated& room, bool once) {
  const SetLimits& limits = device_.adapter.set_limits;
  limits.admit(once);
  VkDescriptorSetLayout layout = layout_.get();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = room.pool,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  const VkResult result = device_.vk.AllocateDescriptorSets(device_.handle.get(), &info, &room.set);
  if (result != VK_SUCCESS) {
    room.set = VK_NULL_HANDLE;
    limits.release(1);
    left_in_pool_ = 0;  // A pool that fails is given up.
  }
  check(result, "vkAllocateDescriptorSets");
  ++alive_;
  for (const HalyardPlace& place : filled_) {
    const HalyardImage image = device_.filler->image();
    write_images(room.set, place.binding, HalyardArray{&image, elements_of(place), 0});
  }
}

void SetPool::free(Allocated& idle) {
  if (idle.set == VK_NULL_HANDLE) return;
  device_.vk.FreeDescriptorSets(device_.handle.get(), idle.pool, 1, &idle.set);  // It cannot fail.
  idle.set = VK_NULL_HANDLE;
  --alive_;
  device_.adapter.set_limits.release(1);
}

VkDescriptorPool SetPool::free_an_idle_set() {
  if (idle_count_ == 0) return VK_NULL_HANDLE;
  const auto other =
      std::ranges::find_if(shelves_, [](auto& it) { return !it.second.idle.empty(); });
  Shelf& shelf = other->second;
  Allocated idle = shelf.idle.back();
  shelf.idle.pop_back();
  --idle_count_;
  if (--shelf.owned == 0) shelves_.erase(other);
  free(idle);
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

Set::Set(SetPool& pool, const SetContents& contents, HalyardCounters& counters) : pool_(&pool) {
  const std::uint64_t pattern = pool.pattern_of(contents.descriptors);
  {
    const std::scoped_lock lock(pool.mutex_);
    shelf_ = &pool.shelves_[pattern];
    held_ = pool.take(*shelf_, contents.once, counters);
  }
  pool.write(held_.set, contents, false, counters);
  ++counters.descriptor_sets;
}

void Set::rewrite_late(const SetContents& contents, HalyardCounters& counters) {
  pool_->write(held_.set, contents, true, counters);
}

void Set::write_elements(const HalyardGroupUpdateDesc& desc, HalyardCounters& counters) {
  const SetContents contents{HalyardArray{}, desc.resources, desc.images};
  const Device& device = pool_->device_;
  for (const auto& [binding, index, range] : abi::Items<HalyardElement>(desc.elements)) {
    const SetPool::Place& place = pool_->places_[binding];
    VkDescriptorBufferInfo buffer{};
    VkDescriptorImageInfo image{};
    if (place.of_buffer) {
      buffer = buffer_info(range, contents);
    } else {
      image = image_info(images_in(range, contents)[0]);
    }
    const VkWriteDescriptorSet info{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstSet = held_.set,
                                    .dstBinding = binding,
                                    .dstArrayElement = index,
                                    .descriptorCount = 1,
                                    .descriptorType = place.type,
                                    .pImageInfo = &image,
                                    .pBufferInfo = &buffer};
    device.vk.UpdateDescriptorSets(device.handle.get(), 1, &info, 0, nullptr);
    ++counters.descriptor_writes;
  }
}

Set::Set(Set&& other) noexcept
    : held_(std::exchange(other.held_, {})), pool_(other.pool_), shelf_(other.shelf_) {}

Set::~Set() {
  if (held_.set == VK_NULL_HANDLE) return;
  const std::scoped_lock lock(pool_->mutex_);
  if (pool_->device_.adapter.set_limits.are_scarce()) pool_->free(held_);
  shelf_->idle.push_back(held_);
  ++pool_->idle_count_;
}

}  // namespace halyard::vulkan
