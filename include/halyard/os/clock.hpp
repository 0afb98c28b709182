#pragma once

#include <chrono>
#include <cstdint>

/// The host's clock, in which profiles and HalyardClocks are given.
namespace halyard::os {

/// Returns the time of std::chrono::steady_clock, in nanoseconds.
inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace halyard::os
