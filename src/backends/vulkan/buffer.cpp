#include "backends/vulkan/buffer.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "backends/vulkan/device.hpp"
#include "halyard/vulkan.hpp"

namespace halyard::vulkan {
namespace {

constexpr VkBufferUsageFlags kUsage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
    VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_INDEX_BUFFER_BIT;

/// Vulkan promises a memory type with these for every buffer.
constexpr VkMemoryPropertyFlags kCoherent =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

/// By HALYARD_INTENT_*. Device memory is required, not preferred: an error is better than weights
/// that quietly land across the bus.
constexpr std::array<VmaAllocationCreateInfo, 3> kIntents{{
    {.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE,
     .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    {.flags =
         VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT,
     .usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST,
     .requiredFlags = kCoherent},
    {.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT,
     .usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST,
     .requiredFlags = kCoherent},
}};

/// So that a shader can read any type through a buffer's address.
constexpr VkDeviceSize kAlignment = 16;

/// These get memory of their own size. Many programs have no host buffers but a little staging, and
/// pinning a whole block for each kind costs them milliseconds at the start.
constexpr std::uint64_t kFirstHostBuffers = 4;

/// Whether the host can map more than a small window of the device's memory ("resizable BAR").
/// Writing there crosses the bus during the host's copy, and not in a second one after it.
bool maps_device_memory(const VkPhysicalDeviceMemoryProperties& memory) {
  constexpr VkMemoryPropertyFlags kWanted = kCoherent | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkDeviceSize kWindow = VkDeviceSize{256} << 20;
  return std::ranges::any_of(std::span(memory.memoryTypes, memory.memoryTypeCount),
                             [&](const VkMemoryType& type) {
                               return (type.propertyFlags & kWanted) == kWanted &&
                                      memory.memoryHeaps[type.heapIndex].size > kWindow;
                             });
}

}  // namespace

Buffer::Buffer(Device& device, const HalyardBufferDesc& desc) : allocator_(device.allocator.get()) {
  const VkBufferUsageFlags usage = desc.native != nullptr
                                       ? adopt(*static_cast<const ExternalBuffer*>(desc.native))
                                       : allocate(device, desc);
  if ((usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0 &&
      device.features.v12.bufferDeviceAddress != VK_FALSE) {
    const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = handle_};
    address_ = device.vk.GetBufferDeviceAddress(device.handle.get(), &query);
  }
}

VkBufferUsageFlags Buffer::adopt(const ExternalBuffer& external) {
  handle_ = external.buffer;
  external_owner_ = external.owner;
  return external.usage;
}

VkBufferUsageFlags Buffer::allocate(Device& device, const HalyardBufferDesc& desc) {
  const bool addressed = device.features.v12.bufferDeviceAddress != VK_FALSE;
  // Sharing a buffer between families costs nothing, and spares transfers of ownership.
  const std::array families{device.queues.front().family(), device.queues.back().family()};
  VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = desc.size, .usage = kUsage};
  if (addressed) info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  if (families[0] != families[1]) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = count(families);
    info.pQueueFamilyIndices = families.data();
  }

  VmaAllocationCreateInfo allocation = kIntents[desc.intent];
  if (desc.staging != 0 && maps_device_memory(device.adapter.memory))
    allocation.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE;
  if (desc.intent != HALYARD_INTENT_DEVICE && device.host_buffers_made++ < kFirstHostBuffers) {
    allocation.flags |= VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT;
  }
  VmaAllocationInfo made{};
  device.check_allocation(vmaCreateBufferWithAlignment(allocator_, &info, &allocation, kAlignment,
                                                       &handle_, &allocation_, &made),
                          "vmaCreateBuffer");
  mapped_ = made.pMappedData;
  heap_ = device.heap_of(made);
  device.set_label(VK_OBJECT_TYPE_BUFFER, handle_, desc.label);
  return info.usage;
}

Buffer::~Buffer() {
  if (allocation_ != nullptr) vmaDestroyBuffer(allocator_, handle_, allocation_);
}

}  // namespace halyard::vulkan
