#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "functions.hpp"
#include "halyard/backend.h"
#include "timer.hpp"

namespace halyard::gles {

/// The timeline: a fence after each submission, and how many of them have been seen to pass.
class Queue {
 public:
  using Timed = std::vector<std::shared_ptr<Stamps>>;

  // For the context's thread.
  /// Ends a submission.
  void signal(const Gl& gl, Timed timed);
  /// Notes the fences that have passed, and says whether any is left.
  bool watch(const Gl& gl, bool may_block);
  /// From now on every call below fails, with this reason.
  void lose(const char* reason);

  // For any thread.
  std::uint64_t poll();
  /// False if the time ran out.
  bool wait(std::uint64_t value, std::uint64_t timeout_ns);

  Timer timer;

 private:
  struct Submission {
    GLsync fence;
    Timed timed;
  };

  void require_alive() const;

  std::deque<Submission> unfinished_;

  std::mutex mutex_;
  std::condition_variable advanced_;
  std::uint64_t reached_ = 0;
  bool lost_ = false;
  HalyardError reason_{};
};

}  // namespace halyard::gles
