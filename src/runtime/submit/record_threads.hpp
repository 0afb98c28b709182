#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

#include "halyard/backend.h"

namespace halyard::detail {

/// Helps a submitting thread to record the parts of a plan. The threads start when they are first
/// needed, and sleep between plans. They serve one plan at a time: any other is recorded by its
/// own thread alone.
class RecordThreads {
 public:
  /// `wanted` is DeviceDesc::record_threads.
  RecordThreads(std::uint32_t wanted, const HalyardDeviceInfo& device);
  RecordThreads(const RecordThreads&) = delete;
  RecordThreads& operator=(const RecordThreads&) = delete;
  ~RecordThreads();

  /// Including the submitting thread.
  std::uint32_t count() const { return count_; }
  const HalyardThreads* for_backend() const { return count_ > 1 ? &table_ : nullptr; }

 private:
  struct Job {
    std::uint32_t count;
    void (*task)(void*, std::uint32_t);
    void* argument;
    std::uint32_t taken = 0;  ///< Under the lock.
    std::atomic<std::uint32_t> done = 0;
  };

  void run(Job& job);
  /// Runs the job's tasks until none is left to take. It has the lock between them.
  static void take_tasks(Job* const& job, std::unique_lock<std::mutex>& lock);
  void work();

  const std::uint32_t count_;
  const HalyardThreads table_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::thread> threads_;
  Job* job_ = nullptr;
  bool stopping_ = false;
};

}  // namespace halyard::detail
