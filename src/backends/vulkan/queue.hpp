#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "backends/vulkan/adapter.hpp"
#include "backends/vulkan/arrival.hpp"
#include "backends/vulkan/functions.hpp"
#include "backends/vulkan/handover.hpp"
#include "backends/vulkan/owner.hpp"

namespace halyard::vulkan {

/// Keeps other threads off a queue: Halyard's, and those of the application that owns it.
class QueueLock {
 public:
  explicit QueueLock(const ExternalDevice* external) : external_(external) {}

  void lock();
  void unlock();

 private:
  const ExternalDevice* external_;
  std::mutex mutex_;
};

/// A queue and the timeline semaphore that its submissions signal.
class Queue {
 public:
  /// With an `external` device, it is that one's queue.
  Queue(const DeviceFunctions& vk, QueuePlace place, const ExternalDevice* external);

  VkQueue handle() const { return handle_; }
  QueueLock& lock() const { return *mutex_; }
  std::uint32_t family() const { return family_; }

  /// `queues` are all of the device's.
  void submit(const HalyardSubmitDesc& desc, std::span<const Queue> queues);
  std::uint64_t poll() const;
  /// False if the time ran out.
  bool wait(std::uint64_t value, std::uint64_t timeout_ns) const;
  /// Waits for the last submission.
  void finish() const noexcept;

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
  void add(const Handover& handover);
  void send(const VkSemaphoreSubmitInfo& signal, VkFence fence);

  VkSemaphoreSubmitInfo at(std::uint64_t value) const;

  const DeviceFunctions* vk_;
  std::uint32_t family_;
  VkQueue handle_ = VK_NULL_HANDLE;
  Owner<VkSemaphore> timeline_;
  std::unique_ptr<QueueLock> mutex_;
  std::uint64_t submitted_ = 0;
  std::vector<Arrival*> arrivals_;
  std::vector<VkCommandBufferSubmitInfo> commands_;
  std::vector<VkSemaphoreSubmitInfo> waits_;
  std::vector<VkSemaphoreSubmitInfo> signals_;
};

}  // namespace halyard::vulkan
