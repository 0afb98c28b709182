#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>

#include "halyard/backend.h"
#include "halyard/os/clock.hpp"

namespace halyard::cpu {

/// What one worker has done. Only that worker writes it, and any thread may read it.
class Statistics {
 public:
  /// A count that needs no atomic addition.
  class Count {
   public:
    void operator+=(std::uint64_t more) { value_.store(get() + more, std::memory_order_relaxed); }
    std::uint64_t get() const { return value_.load(std::memory_order_relaxed); }

   private:
    std::atomic<std::uint64_t> value_ = 0;
  };

  bool is_busy() const { return busy_.get() % 2 == 1; }
  void begin_work(std::int64_t now) {
    if (!is_busy()) busy_ += 1 - (2 * now);
  }
  void end_work(std::int64_t now) {
    if (is_busy()) busy_ += (2 * now) - 1;
  }

  void describe(HalyardWorker& worker) {
    const std::scoped_lock lock(reading_);
    const std::uint64_t busy = busy_.get();
    const std::int64_t now = os::now_ns();
    const std::uint64_t total = now - opened_ns_;
    // The worker may be just about to store a change, and neither time may ever go back.
    const std::uint64_t found = (busy + (busy % 2 == 1 ? 2 * now : 0)) / 2;
    worker.busy_ns = told_busy_ns_ = std::clamp(found, told_busy_ns_, total - told_idle_ns_);
    worker.idle_ns = told_idle_ns_ = total - told_busy_ns_;
    worker.groups = groups.get();
    worker.steals = steals.get();
    worker.wake_ups = wake_ups.get();
  }

  Count groups;
  Count steals;
  Count wake_ups;

 private:
  /// Twice the busy time. During work it is odd, and short by twice the time now.
  Count busy_;
  std::int64_t opened_ns_ = os::now_ns();
  std::mutex reading_;
  std::uint64_t told_busy_ns_ = 0;
  std::uint64_t told_idle_ns_ = 0;
};

}  // namespace halyard::cpu
