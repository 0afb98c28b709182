#include "runtime/device/host_log.hpp"

#include <utility>

namespace halyard::detail {

std::uint32_t thread_number() {
  static std::atomic<std::uint32_t> threads = 0;
  thread_local const std::uint32_t kNumber = threads++;
  return kNumber;
}

void HostLog::add(ZoneKind kind, std::string_view label, std::int64_t start,
                  std::uint32_t thread) noexcept {
  const Zone zone{.start = start,
                  .end = os::now_ns(),
                  .track_index = thread,
                  .track = Track::thread,
                  .kind = kind};
  const std::scoped_lock lock(mutex_);
  try {
    lines_.push_back({zone, std::string(label)});
    if (lines_.size() <= capacity_) return;
    lines_.pop_front();
    ++dropped_;
  } catch (const std::bad_alloc&) {
    ++dropped_;
  }
}

std::deque<HostLog::Line> HostLog::take(std::uint64_t& dropped) {
  std::deque<Line> taken;
  const std::scoped_lock lock(mutex_);
  taken.swap(lines_);
  dropped += std::exchange(dropped_, 0);
  return taken;
}

void HostLogs::attach(HostLog& log) {
  const std::scoped_lock lock(mutex_);
  logs_.push_back(&log);
  any_ = true;
}

void HostLogs::detach(HostLog& log) {
  const std::scoped_lock lock(mutex_);
  std::erase(logs_, &log);
  any_ = !logs_.empty();
}

void HostZone::end() noexcept {
  const std::scoped_lock lock(logs_->mutex_);
  for (HostLog* log : logs_->logs_) log->add(kind_, label_, start_, thread_number());
}

}  // namespace halyard::detail
