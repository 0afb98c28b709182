#pragma once

#include <cstdint>
#include <list>
#include <mutex>

#include "halyard/backend.h"
#include "owner.hpp"

namespace halyard::cuda {

/// A stream, with a timeline made of one event for each unfinished submission. Its calls need the
/// context to be current.
class Queue {
 public:
  explicit Queue(const Context& context);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  /// Waits for whatever is still running.
  ~Queue();

  CUstream stream() const { return stream_.get(); }

  /// Holds back later submissions until `other` has reached `value`.
  void follow(Queue& other, std::uint64_t value);
  /// Runs the recordings, and then advances the timeline by one.
  void submit(HalyardArray recordings);
  std::uint64_t poll();
  /// False if the time ran out.
  bool wait(std::uint64_t value, std::uint64_t timeout_ns);
  bool idle();

 private:
  CUevent spare_event();
  void retire_finished();

  const Context& context_;
  Owner<CUstream> stream_;

  std::mutex mutex_;  ///< For the rest. It is never held while the driver could block.
  std::uint64_t finished_ = 0;
  // Events move between these lists, so a steady state allocates nothing.
  std::list<Owner<CUevent>> unfinished_;
  std::list<Owner<CUevent>> spare_;
};

}  // namespace halyard::cuda
