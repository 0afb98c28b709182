#include "backends/cpu/queue.hpp"

#include <algorithm>
#include <cstdio>

#include "backends/cpu/objects.hpp"
#include "backends/cpu/recording.hpp"
#include "halyard/backend_array.hpp"
#include "halyard/os/clock.hpp"

namespace halyard::cpu {

Task* Queue::submit(const HalyardSubmitDesc& desc) {
  const std::scoped_lock lock(mutex_);
  if (last_sound_ != UINT64_MAX) return nullptr;
  const bool was_idle = running_ == entries_.size();
  if (2 * running_ >= entries_.size()) {
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(running_));
    running_ = 0;
  }
  // How deep the queue gets depends on timing, so it starts with room for any likely depth.
  constexpr std::size_t kRoom = 2048;
  const std::size_t needed = entries_.size() + desc.recordings.count + 1;
  if (needed > entries_.capacity()) entries_.reserve(std::max(2 * needed, kRoom));

  for (HalyardRecording* recording : abi::Items<HalyardRecording*>(desc.recordings)) {
    entries_.push_back({.recording = &from_abi(recording)});
  }
  entries_.push_back({.value = desc.signal.value});
  submitted_ = desc.signal.value;
  return was_idle ? start_next(os::now_ns()) : nullptr;
}

Task* Queue::advance() {
  const std::int64_t now = os::now_ns();
  const std::scoped_lock lock(mutex_);
  entries_[running_++].recording->end_run(now);
  return start_next(now);
}

Task* Queue::start_next(std::int64_t now) {
  for (; running_ < entries_.size(); ++running_) {
    const Entry& entry = entries_[running_];
    if (entry.recording != nullptr) {
      Task& first = entry.recording->begin_run(now);
      run_ = entry.recording->run();
      return &first;
    }
    finished_ = entry.value;
    if (entry.value >= awaited_) {
      awaited_ = UINT64_MAX;
      reached_.notify_all();
    }
  }
  return nullptr;
}

void Queue::fail(const char* cause) {
  const std::scoped_lock lock(mutex_);
  if (last_sound_ != UINT64_MAX) return;
  (void)std::snprintf(fault_.data(), fault_.size(), "a kernel threw an exception: %s", cause);
  last_sound_ = finished_.load();
}

bool Queue::wait(std::uint64_t value, std::uint64_t timeout_ns) {
  if (finished_ >= value) return true;
  const auto has_reached = [&] {
    if (finished_ >= value) return true;
    awaited_ = std::min(awaited_, value);
    return false;
  };
  // A century is as good as for ever, and does not overflow the clock.
  const std::chrono::nanoseconds timeout(std::min<std::uint64_t>(timeout_ns, INT64_MAX / 2));
  std::unique_lock lock(mutex_);
  return reached_.wait_for(lock, timeout, has_reached);
}

}  // namespace halyard::cpu
