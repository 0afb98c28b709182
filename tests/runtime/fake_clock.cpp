#include "runtime/fake_clock.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace halyard::test {

HalyardClocks FakeClock::now() const {
  const std::chrono::nanoseconds host = std::chrono::steady_clock::now().time_since_epoch();
  return {sizeof(HalyardClocks),
          offset_ + static_cast<std::uint64_t>(static_cast<double>(host.count()) / info.tick_ns),
          host.count()};
}

void FakeClock::time(FakeObject& recording) {
  recording.stamps.clear();
  if (!recording.timed) return;
  std::uint64_t ticks = now().ticks;
  if (next_start != 0) {
    offset_ += next_start - ticks;
    ticks = std::exchange(next_start, 0);
  }
  const std::uint64_t valid = (std::uint64_t{1} << info.tick_bits[0]) - 1;
  for (const FakeObject::Command& command : recording.commands) {
    if ((command.measures & HALYARD_MEASURE_STAMP_BEFORE) != 0)
      recording.stamps.push_back(ticks & valid);
    if (shader_clock && command.last_push != 0) {
      // The last of its stripes, to show that all are read.
      const std::uint64_t stripe = (1U << (command.last_push % 16)) - 1;
      const std::uint64_t address = (command.last_push / 16 * 16) + (256 * stripe);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): a fake buffer's address is the host's
      auto* words = reinterpret_cast<std::uint64_t*>(address);
      words[0] = std::max(words[0], ~shader_clock(ticks));
      words[1] = std::max(words[1], shader_clock(ticks + command_ticks));
    }
    ticks += command_ticks;
    if ((command.measures & HALYARD_MEASURE_STAMP_AFTER) != 0)
      recording.stamps.push_back(ticks & valid);
  }
}

}  // namespace halyard::test
