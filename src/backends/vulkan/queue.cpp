#include "backends/vulkan/queue.hpp"

#include "backends/vulkan/recording.hpp"

namespace halyard::vulkan {

Queue::Queue(const DeviceFunctions& vk, QueuePlace place) : vk_(&vk), family_(place.family) {
  vk.GetDeviceQueue(vk.find.device, place.family, place.index, &handle_);
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  timeline_ = create(vk.find.device, vk.CreateSemaphore, vk.DestroySemaphore,
                     VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type},
                     "vkCreateSemaphore");
  waits_.reserve(HALYARD_QUEUE_COUNT);
}

void Queue::submit(const HalyardSubmitDesc& desc, std::span<const Queue> queues) {
  commands_.clear();
  for (HalyardRecording* recording : abi::Items<HalyardRecording*>(desc.recordings)) {
    commands_.push_back({.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                         .commandBuffer = from_abi(recording).commands()});
  }
  waits_.clear();
  for (const HalyardPoint& point : abi::Items<HalyardPoint>(desc.waits)) {
    waits_.push_back(queues[point.queue].at(point.value));
  }
  const VkSemaphoreSubmitInfo signal = at(desc.signal.value);
  const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                           .waitSemaphoreInfoCount = count(waits_),
                           .pWaitSemaphoreInfos = waits_.data(),
                           .commandBufferInfoCount = count(commands_),
                           .pCommandBufferInfos = commands_.data(),
                           .signalSemaphoreInfoCount = 1,
                           .pSignalSemaphoreInfos = &signal};
  check(vk_->QueueSubmit2(handle_, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit2");
}

std::uint64_t Queue::poll() const {
  std::uint64_t value = 0;
  check(vk_->GetSemaphoreCounterValue(vk_->find.device, timeline_.get(), &value),
        "vkGetSemaphoreCounterValue");
  return value;
}

bool Queue::wait(std::uint64_t value, std::uint64_t timeout_ns) const {
  VkSemaphore semaphore = timeline_.get();
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &semaphore,
                                 .pValues = &value};
  const VkResult result = vk_->WaitSemaphores(vk_->find.device, &info, timeout_ns);
  check(result, "vkWaitSemaphores");
  return result != VK_TIMEOUT;
}

VkSemaphoreSubmitInfo Queue::at(std::uint64_t value) const {
  return {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
          .semaphore = timeline_.get(),
          .value = value,
          .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

}  // namespace halyard::vulkan
