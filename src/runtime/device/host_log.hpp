#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "halyard/os/clock.hpp"
#include "halyard/profile.hpp"

namespace halyard::detail {

/// Threads are numbered as they first ask.
std::uint32_t thread_number();

/// One profiler's zones on the host's threads. Any thread may call it.
class HostLog {
 public:
  struct Line {
    Zone zone;
    std::string label;
  };

  explicit HostLog(std::uint64_t capacity) : capacity_(capacity) {}

  /// A zone that ends now.
  void add(ZoneKind kind, std::string_view label, std::int64_t start,
           std::uint32_t thread) noexcept;
  /// Adds the number that it had no room for to `dropped`.
  std::deque<Line> take(std::uint64_t& dropped);

 private:
  const std::uint64_t capacity_;
  std::mutex mutex_;
  std::deque<Line> lines_;
  std::uint64_t dropped_ = 0;
};

/// The logs that listen to one device.
class HostLogs {
 public:
  void attach(HostLog& log);
  void detach(HostLog& log);

 private:
  friend class HostZone;

  std::atomic<bool> any_ = false;
  std::mutex mutex_;
  std::vector<HostLog*> logs_;
};

/// Times its own life. With no log listening, it costs one load.
class HostZone {
 public:
  /// It borrows the label.
  HostZone(HostLogs& logs, ZoneKind kind, std::string_view label)
      : logs_(logs.any_ ? &logs : nullptr),
        kind_(kind),
        label_(label),
        start_(logs_ != nullptr ? os::now_ns() : 0) {}
  HostZone(const HostZone&) = delete;
  HostZone& operator=(const HostZone&) = delete;
  ~HostZone() {
    if (logs_ != nullptr) end();
  }

 private:
  void end() noexcept;

  HostLogs* logs_;
  ZoneKind kind_;
  std::string_view label_;
  std::int64_t start_;
};

}  // namespace halyard::detail
