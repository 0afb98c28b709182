#pragma once

#include <cstdint>
#include <vector>

#include "backends/cpu/task.hpp"
#include "halyard/backend_profiling.h"

namespace halyard::cpu {

/// When each worker ran each command, in one run of a recording. It keeps its memory.
///
/// A worker writes only its own lane, and does so before it reports its groups as done. So the end
/// of the run orders all of that before `read`.
class Spans {
 public:
  explicit Spans(std::uint32_t workers) : lanes_(workers) {}

  void clear();
  /// Runs some of a timed task's groups.
  void call(const Task& task, Groups groups, std::uint32_t worker, void* scratch);
  void read(HalyardTimes& times);

 private:
  struct alignas(2 * kCacheLine) Lane {
    std::vector<HalyardTimeSpan> spans;
    bool incomplete = false;
  };

  void note(const HalyardTimeSpan& span) noexcept;

  std::vector<Lane> lanes_;
  std::vector<HalyardTimeSpan> all_;
};

}  // namespace halyard::cpu
