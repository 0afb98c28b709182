#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/instrumentation.hpp"
#include "plan/timetable.hpp"

/// From a submission's stripes to each dispatch's first and last tick.
namespace halyard::detail {

/// How readings of a shader clock become ones that never wrap.
enum class Unwrapping : std::uint8_t {
  none,
  /// The clock has 32 bits, and the submission lasted less than three quarters of a wrap.
  from_first,
  /// It lasted longer, so each dispatch is taken to start within that time of the last one's end.
  /// The caller has to check that no whole wrap went by unseen.
  from_previous,
};

struct DispatchTicks {
  std::uint64_t start = UINT64_MAX;
  std::uint64_t end = 0;  ///< Before `start` if the readings contradict each other.

  bool ran() const { return start != UINT64_MAX; }
};

/// One for each of the timetable's entries. Unwrapped ticks have an arbitrary origin.
std::vector<DispatchTicks> dispatch_ticks(const plan::Timetable& timetable,
                                          std::span<const plan::Stripe> stripes,
                                          Unwrapping unwrapping);

}  // namespace halyard::detail
