#pragma once

#include <vk_mem_alloc.h>
#include <cstdint>
#include <memory>

#include "backends/vulkan/objects.hpp"

namespace halyard::vulkan {

class Buffer {
 public:
  /// Allocates one, unless `desc` has an application's.
  Buffer(Device& device, const HalyardBufferDesc& desc);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  VkBuffer handle() const { return handle_; }
  void* mapped() const { return mapped_; }
  VkDeviceAddress address() const { return address_; }
  std::uint32_t heap() const { return heap_; }

 private:
  /// Each sets `handle_`, and returns its usage.
  VkBufferUsageFlags allocate(Device& device, const HalyardBufferDesc& desc);
  VkBufferUsageFlags adopt(const ExternalBuffer& external);

  VmaAllocator allocator_;
  VkBuffer handle_ = VK_NULL_HANDLE;
  VmaAllocation allocation_ = nullptr;
  void* mapped_ = nullptr;
  VkDeviceAddress address_ = 0;
  std::uint32_t heap_ = 0;
  std::shared_ptr<void> external_owner_;
};

/// A range of a plan or a group, in Vulkan's terms.
inline VkDescriptorBufferInfo locate(const HalyardRange& range, const HalyardResource& resource) {
  return {from_abi(resource.buffer).handle(), resource.offset + range.offset, range.size};
}

}  // namespace halyard::vulkan
