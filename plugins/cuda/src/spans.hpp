#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "halyard/backend_profiling.h"
#include "owner.hpp"

/// All calls here need the context to be current.
namespace halyard::cuda {

/// A device's time in nanoseconds. CUDA tells only how far apart two events are, and as a float,
/// so this keeps a recent event whose time it knows.
class Clock {
 public:
  /// The time of an event that has happened. It takes the event, and leaves another or none.
  std::uint64_t time_of(const Context& context, Owner<CUevent>& event);

 private:
  std::mutex mutex_;
  Owner<CUevent> known_;
  /// It starts well above zero, as events may be asked about in any order.
  std::uint64_t known_ns_ = std::uint64_t{1} << 50;
};

/// The events on either side of a recording's commands. It keeps them for the next plan.
class Spans {
 public:
  struct Events {
    Owner<CUevent> start;
    Owner<CUevent> end;
  };

  explicit Spans(const Context& context) : context_(context) {}

  void prepare(const HalyardPlan& plan);
  /// Null for a command that is not timed.
  const Events* of(std::size_t command) const {
    return command < timed_.size() && timed_[command] ? &events_[command] : nullptr;
  }
  void begin_run(CUstream stream);
  void read(Clock& clock, HalyardTimes& times);

 private:
  const Context& context_;
  std::vector<bool> timed_;  ///< For each command. Empty if the plan is not timed.
  std::vector<Events> events_;
  Owner<CUevent> began_;
  std::vector<HalyardTimeSpan> spans_;
};

}  // namespace halyard::cuda
