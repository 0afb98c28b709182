#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/backend_profiling.h"
#include "plan/instrumentation.hpp"
#include "plan/timetable.hpp"

/// From a device's ticks to zones on the host's clock, with no device in it.
namespace halyard::detail {

/// A counter that wraps, and what it read at one moment on the host's clock.
struct TickClock {
  double tick_ns = 1;
  std::uint32_t bits = 64;
  std::uint64_t ticks = 0;
  std::int64_t host_ns = 0;

  /// The same clock, as it read at another moment.
  TickClock at(std::int64_t moment) const;
  /// Of a reading from an eighth of a wrap before its moment to seven eighths after.
  std::int64_t ticks_until(std::uint64_t reading) const;
  std::int64_t time_of(std::uint64_t reading) const;
};

/// How the clock that shaders read relates to the one that stamps do.
struct ShaderClock {
  bool is_the_same = true;
  double tick_ns = 1;         ///< If it is not.
  bool seems_narrow = false;  ///< It has been seen to use only 32 bits.
  double error = 0;           ///< The most that `tick_ns` can be out by, as a share of it.
};

/// All that was measured in one submission.
struct Readings {
  HalyardTimes times{};
  std::span<const plan::Stripe> stripes;
  TickClock clock;  ///< As it read at the submission.
  ShaderClock shader_clock;
  /// The work cannot have been outside these, so calibration's error is taken up by them.
  std::int64_t earliest = 0;
  std::int64_t latest = 0;
  Track track{};
  std::uint64_t submission = 0;
};

/// Labels count among the timetable's.
struct TimedZones {
  std::vector<Zone> zones;
  std::vector<PipelineStatistics> statistics;
  std::uint64_t lost = 0;
  bool misfit = false;   ///< Some were lost as the shader clock disagrees with the stamps.
  std::int64_t end = 0;  ///< Of the last zone, or else `earliest`.
};

TimedZones zones_from(const plan::Timetable& timetable, const Readings& readings);

}  // namespace halyard::detail
