#pragma once

#include <vector>

#include "backends/vulkan/adapter.hpp"
#include "backends/vulkan/functions.hpp"
#include "backends/vulkan/owner.hpp"

namespace halyard::vulkan {

/// A queue and the timeline semaphore that its submissions signal.
class Queue {
 public:
  Queue(const DeviceFunctions& vk, QueuePlace place);

  std::uint32_t family() const { return family_; }

  /// `queues` are all of the device's.
  void submit(const HalyardSubmitDesc& desc, std::span<const Queue> queues);
  std::uint64_t poll() const;
  /// False if the time ran out.
  bool wait(std::uint64_t value, std::uint64_t timeout_ns) const;

 private:
  VkSemaphoreSubmitInfo at(std::uint64_t value) const;

  const DeviceFunctions* vk_;
  std::uint32_t family_;
  VkQueue handle_ = VK_NULL_HANDLE;
  Owner<VkSemaphore> timeline_;
  std::vector<VkCommandBufferSubmitInfo> commands_;
  std::vector<VkSemaphoreSubmitInfo> waits_;
};

}  // namespace halyard::vulkan
