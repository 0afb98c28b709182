#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

#include "backends/cpu/cost.hpp"
#include "halyard/backend.h"

namespace halyard::cpu {

class Recording;

/// The submitted recordings, which run one at a time, and the timeline that they advance.
class Queue {
 public:
  /// Gives the task to start with if nothing was running, and otherwise null. Does nothing after
  /// `fail`.
  Task* submit(const HalyardSubmitDesc& desc);
  /// Ends the running recording, and gives the task that starts the next, if there is one.
  Task* advance();

  std::uint64_t submitted() const { return submitted_; }
  std::uint64_t finished() const { return finished_; }
  /// Recording::run of the one that is running, for a worker that holds one of its tasks.
  Run run() const { return run_; }
  /// Sleeps, and says whether the timeline reached the value in time.
  bool wait(std::uint64_t value, std::uint64_t timeout_ns);

  /// Notes that a kernel has thrown. What was submitted still runs, but no more is taken.
  void fail(const char* cause);
  /// The last value that the timeline reached before a kernel threw, or UINT64_MAX if none has.
  std::uint64_t last_sound() const { return last_sound_; }
  /// Why, once that is known.
  const char* fault() const { return fault_.data(); }

 private:
  struct Entry {
    Recording* recording = nullptr;  ///< Null for the signal that ends a submission.
    std::uint64_t value = 0;
  };

  Task* start_next(std::int64_t now);

  std::mutex mutex_;
  std::condition_variable reached_;
  /// The least value that a sleeper waits for.
  std::uint64_t awaited_ = UINT64_MAX;
  std::vector<Entry> entries_;
  std::size_t running_ = 0;  ///< The entries before it are over.

  alignas(kCacheLine) std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
  std::atomic<std::uint64_t> last_sound_ = UINT64_MAX;
  Run run_;
  std::array<char, 256> fault_{};
};

}  // namespace halyard::cpu
