#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>

#include "functions.hpp"
#include "halyard/backend.h"

namespace halyard::gles {

/// The timeline: a fence after each submission, and how many of them have been seen to pass.
class Queue {
 public:
  // For the context's thread.
  /// Ends a submission.
  void signal(const Gl& gl);
  /// Notes the fences that have passed, and says whether any is left.
  bool watch(const Gl& gl, bool may_block);
  /// From now on every call below fails, with this reason.
  void lose(const char* reason);

  // For any thread.
  std::uint64_t poll();
  /// False if the time ran out.
  bool wait(std::uint64_t value, std::uint64_t timeout_ns);

 private:
  void require_alive() const;

  std::deque<GLsync> fences_;

  std::mutex mutex_;
  std::condition_variable advanced_;
  std::uint64_t reached_ = 0;
  bool lost_ = false;
  HalyardError reason_{};
};

}  // namespace halyard::gles
