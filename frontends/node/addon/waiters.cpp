#include "waiters.hpp"

#include <chrono>
#include <thread>

namespace halyard::node {
namespace {

constexpr std::chrono::seconds kLongestIdle{1};
/// How long stopping may take.
constexpr std::uint64_t kLongestWaitNs = 100'000'000;

}  // namespace

Waiters::~Waiters() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  for (auto& [key, lane] : lanes_) lane.added.notify_one();
  removed_.wait(lock, [&] { return lanes_.empty(); });
}

bool Waiters::wait(const Awaited& awaited, std::uint64_t timeout_ns) const {
  if (functions_.is_wgpu_native) {
    if (awaited.device == nullptr) return true;
    if (timeout_ns != 0) functions_.DevicePoll(awaited.device, 1, nullptr);
    return timeout_ns != 0;
  }
  WGPUFutureWaitInfo info{awaited.future, 0};
  return functions_.InstanceWaitAny(awaited.instance, 1, &info, timeout_ns) !=
         WGPUWaitStatus_TimedOut;
}

void Waiters::add(std::uintptr_t lane, Awaited awaited) {
  const std::scoped_lock lock(mutex_);
  const auto found = lanes_.find(lane);
  if ((found == lanes_.end() || found->second.queue.empty()) && wait(awaited, 0)) return;
  Lane& its = lanes_[lane];
  if (found == lanes_.end()) {
    try {
      std::thread([this, lane, &its] { serve(lane, its); }).detach();
    } catch (...) {
      lanes_.erase(lane);
      throw;
    }
  }
  // JavaScript may release these as soon as the callback has run, which is before the wait ends.
  functions_.InstanceAddRef(awaited.instance);
  if (awaited.device != nullptr) functions_.DeviceAddRef(awaited.device);
  its.queue.push_back(awaited);
  its.added.notify_one();
}

void Waiters::serve(std::uintptr_t key, Lane& lane) {
  std::unique_lock lock(mutex_);
  while (!lane.queue.empty()) {
    const Awaited next = lane.queue.front();
    lock.unlock();
    while (!stopping_ && !wait(next, kLongestWaitNs)) {
    }
    if (next.device != nullptr) functions_.DeviceRelease(next.device);
    functions_.InstanceRelease(next.instance);
    lock.lock();
    lane.queue.pop_front();
    lane.added.wait_for(lock, kLongestIdle, [&] { return !lane.queue.empty() || stopping_; });
  }
  lanes_.erase(key);
  removed_.notify_one();
}

}  // namespace halyard::node
