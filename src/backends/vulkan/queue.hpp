#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "backends/vulkan/adapter.hpp"
#include "backends/vulkan/arrival.hpp"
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

  // For swapchains. These leave the timeline as it is, and any thread may call them.
  /// Submits an image's last commands in a frame, after its arrival if that is still to come.
  void depart(Arrival& arrival, VkCommandBuffer commands, VkSemaphore signal, VkFence fence);
  VkResult present(const VkPresentInfoKHR& info);
  /// Waits until the queue is idle, and an arrival that no submission has taken is over.
  void drain(Arrival* arrival) noexcept;

 private:
  // These need `mutex_`. A batch is started, added to and sent.
  void start();
  void add(VkCommandBuffer commands);
  void add(Arrival& arrival);
  void send(const VkSemaphoreSubmitInfo& signal, VkFence fence);

  VkSemaphoreSubmitInfo at(std::uint64_t value) const;

  const DeviceFunctions* vk_;
  std::uint32_t family_;
  VkQueue handle_ = VK_NULL_HANDLE;
  Owner<VkSemaphore> timeline_;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
  std::vector<Arrival*> arrivals_;
  std::vector<VkCommandBufferSubmitInfo> commands_;
  std::vector<VkSemaphoreSubmitInfo> waits_;
};

}  // namespace halyard::vulkan
