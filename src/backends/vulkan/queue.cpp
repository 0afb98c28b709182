#include "backends/vulkan/queue.hpp"

#include <algorithm>
#include <thread>

#include "backends/vulkan/recording.hpp"
#include "halyard/vulkan.hpp"

namespace halyard::vulkan {
namespace {

VkSemaphoreSubmitInfo all_work_on(VkSemaphore semaphore, std::uint64_t value = 0) {
  return {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
          .semaphore = semaphore,
          .value = value,
          .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

/// For a call that destruction depends on. Work runs on after a shortage of memory, and not after
/// any other failure.
template <class Call>
void insist(Call call) {
  for (VkResult result = call();
       result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
       result = call()) {
    std::this_thread::yield();
  }
}

}  // namespace

void QueueLock::lock() {
  mutex_.lock();
  if (external_ != nullptr && external_->lock_queue) external_->lock_queue();
}

void QueueLock::unlock() {
  if (external_ != nullptr && external_->unlock_queue) external_->unlock_queue();
  mutex_.unlock();
}

Queue::Queue(const DeviceFunctions& vk, QueuePlace place, const ExternalDevice* external)
    : vk_(&vk), family_(place.family), mutex_(std::make_unique<QueueLock>(external)) {
  if (external != nullptr) {
    handle_ = external->handles.queue;
  } else {
    vk.GetDeviceQueue(vk.find.device, place.family, place.index, &handle_);
  }
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  timeline_ = create(vk.find.device, vk.CreateSemaphore, vk.DestroySemaphore,
                     VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type},
                     "vkCreateSemaphore");
  waits_.reserve(HALYARD_QUEUE_COUNT);
  signals_.reserve(1);
}

void Queue::submit(const HalyardSubmitDesc& desc, std::span<const Queue> queues) {
  const std::scoped_lock lock(*mutex_);
  start();
  for (HalyardRecording* recording : abi::Items<HalyardRecording*>(desc.recordings)) {
    for (Arrival* arrival : from_abi(recording).arrivals()) add(*arrival);
    add(from_abi(recording).handover());
    from_abi(recording).before_submit();
    for (VkCommandBuffer commands : from_abi(recording).commands()) add(commands);
  }
  for (const HalyardPoint& point : abi::Items<HalyardPoint>(desc.waits)) {
    waits_.push_back(queues[point.queue].at(point.value));
  }
  send(at(desc.signal.value), VK_NULL_HANDLE);
  submitted_ = desc.signal.value;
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

void Queue::finish() const noexcept {
  try {
    wait(submitted_, UINT64_MAX);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): destruction goes ahead
  }
}

void Queue::depart(Arrival& arrival, VkCommandBuffer commands, VkSemaphore signal, VkFence fence) {
  const std::scoped_lock lock(*mutex_);
  start();
  add(arrival);
  add(commands);
  send(all_work_on(signal), fence);
}

VkResult Queue::present(const VkPresentInfoKHR& info) {
  const std::scoped_lock lock(*mutex_);
  return vk_->QueuePresentKHR(handle_, &info);
}

void Queue::drain(Arrival* arrival) noexcept {
  const std::scoped_lock lock(*mutex_);
  if (arrival != nullptr && arrival->acquired != VK_NULL_HANDLE) {
    const VkSemaphoreSubmitInfo wait = all_work_on(arrival->acquired);
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = 1,
                             .pWaitSemaphoreInfos = &wait};
    insist([&] { return vk_->QueueSubmit2(handle_, 1, &info, VK_NULL_HANDLE); });
  }
  insist([&] { return vk_->QueueWaitIdle(handle_); });
}

void Queue::start() {
  arrivals_.clear();
  commands_.clear();
  waits_.clear();
  signals_.clear();
}

void Queue::add(VkCommandBuffer commands) {
  commands_.push_back(
      {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands});
}

void Queue::add(Arrival& arrival) {
  if (arrival.acquired == VK_NULL_HANDLE || std::ranges::count(arrivals_, &arrival) != 0) return;
  arrivals_.push_back(&arrival);
  waits_.push_back(all_work_on(arrival.acquired));
  add(arrival.commands);
}

void Queue::add(const Handover& handover) {
  for (const HalyardSemaphore& it : handover.semaphores()) {
    (handover.enters() ? waits_ : signals_)
        .push_back(all_work_on(static_cast<VkSemaphore>(it.native), it.value));
  }
}

void Queue::send(const VkSemaphoreSubmitInfo& signal, VkFence fence) {
  signals_.push_back(signal);
  const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                           .waitSemaphoreInfoCount = count(waits_),
                           .pWaitSemaphoreInfos = waits_.data(),
                           .commandBufferInfoCount = count(commands_),
                           .pCommandBufferInfos = commands_.data(),
                           .signalSemaphoreInfoCount = count(signals_),
                           .pSignalSemaphoreInfos = signals_.data()};
  check(vk_->QueueSubmit2(handle_, 1, &info, fence), "vkQueueSubmit2");
  for (Arrival* arrival : arrivals_) arrival->acquired = VK_NULL_HANDLE;
}

VkSemaphoreSubmitInfo Queue::at(std::uint64_t value) const {
  return all_work_on(timeline_.get(), value);
}

}  // namespace halyard::vulkan
