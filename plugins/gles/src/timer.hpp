#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "halyard/backend_profiling.h"
#include "owner.hpp"

namespace halyard::gles {

/// The timestamp queries of a recording. Only the context's thread touches them, from a submission
/// until its fence has passed.
struct Stamps {
  std::uint32_t count = 0;  ///< In the recorded plan.
  std::deque<Name> queries;
  std::uint64_t breaks_before_run = 0;
  std::vector<std::uint64_t> ticks;  ///< Of the last run. Empty if the clock broke during it.
};

/// EXT_disjoint_timer_query. Results are fetched as each fence passes, so that no other thread has
/// to wait for the context's, which may be busy with later work.
class Timer {
 public:
  /// Zero if the context has no timestamps.
  static std::uint32_t tick_bits(const Gl& gl);

  // For the context's thread.
  void before_run(const Gl& gl, Stamps& stamps);
  void after_run(const Gl& gl, Stamps& stamps);

  /// As they were after the last timed run.
  void read_clocks(HalyardClocks& clocks);

 private:
  /// How often a change of power state or the like has made the clock meaningless so far.
  std::uint64_t count_breaks(const Gl& gl);

  std::uint64_t breaks_ = 0;
  std::mutex mutex_;
  HalyardClocks clocks_{};
};

}  // namespace halyard::gles
