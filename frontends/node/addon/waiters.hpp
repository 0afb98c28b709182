#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>

#include "functions.hpp"

namespace halyard::node {

/// Threads that block on futures, so that their callbacks run without polling. The futures of one
/// lane complete in order, and those of different lanes do not hold each other up.
class Waiters {
 public:
  struct Awaited {
    WGPUInstance instance;
    WGPUDevice device;  ///< Polled in place of the future, if the library has none. May be null.
    WGPUFuture future;
  };

  explicit Waiters(const Functions& functions) : functions_(functions) {}
  /// Abandons the futures that are left.
  ~Waiters();

  void add(std::uintptr_t lane, Awaited awaited);

 private:
  struct Lane {
    std::deque<Awaited> queue;
    std::condition_variable added;
  };

  void serve(std::uintptr_t key, Lane& lane);
  bool wait(const Awaited& awaited, std::uint64_t timeout_ns) const;

  const Functions& functions_;
  std::mutex mutex_;
  std::map<std::uintptr_t, Lane> lanes_;  ///< Each has a thread, which removes it when idle.
  std::condition_variable removed_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace halyard::node
