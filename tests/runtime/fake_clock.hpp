#pragma once

#include <cstdint>
#include <functional>

#include "halyard/backend_profiling.h"
#include "runtime/fake_objects.hpp"

namespace halyard::test {

/// The fake backend's counter. It follows the host's clock, and every command takes the same time.
struct FakeClock {
  std::uint64_t command_ticks = 15;
  std::uint64_t pause_ticks = 0;  ///< Between commands, as when a driver compiles the next.
  std::uint64_t groups = 1;       ///< Of a dispatch. They share its time, one after another.

  HalyardProfilingInfo info{.struct_size = sizeof(HalyardProfilingInfo),
                            .timing = HALYARD_TIMING_STAMPS,
                            .tick_ns = 52.083,
                            .tick_bits = {36, 36},
                            .clock_probe = "fake",
                            .clock_probe_size = 4};
  bool calibrates = true;
  /// If not zero, the counter is set to this as the next timed recording starts.
  std::uint64_t next_start = 0;
  /// What shaders read. With one, a dispatch takes its last 8 bytes of push constants for stripes.
  std::function<std::uint64_t(std::uint64_t ticks)> shader_clock;

  HalyardClocks now() const;
  /// Takes a recording's stamps and writes its stripes.
  void time(FakeObject& recording);

 private:
  std::uint64_t offset_ = 0;
};

}  // namespace halyard::test
