#include "runtime/fake_clock.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace halyard::test {
namespace {

/// The last of those that a timed variant could take for that reading, to show that all are read.
std::uint64_t* stripe_for(std::uint64_t pushed, std::uint64_t reading) {
  const std::uint64_t mask = (1U << (pushed % 16)) - 1;
  const std::uint64_t stripe = reading >> 31 == 0 ? mask & ~std::uint64_t{1} : mask;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a fake buffer's address is the host's
  return reinterpret_cast<std::uint64_t*>((pushed / 16 * 16) + (256 * stripe));
}

}  // namespace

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
    if (&command != recording.commands.data()) ticks += pause_ticks;
    if ((command.measures & HALYARD_MEASURE_STAMP_BEFORE) != 0)
      recording.stamps.push_back(ticks & valid);
    if (shader_clock && command.last_push != 0) {
      for (std::uint64_t group = 0; group < groups; ++group) {
        const std::uint64_t start = shader_clock(ticks + (command_ticks * group / groups));
        const std::uint64_t end = shader_clock(ticks + (command_ticks * (group + 1) / groups));
        std::uint64_t& inverted_start = stripe_for(command.last_push, start)[0];
        inverted_start = std::max(inverted_start, ~start);
        std::uint64_t& last_end = stripe_for(command.last_push, end)[1];
        last_end = std::max(last_end, end);
      }
    }
    ticks += command_ticks;
    if ((command.measures & HALYARD_MEASURE_STAMP_AFTER) != 0)
      recording.stamps.push_back(ticks & valid);
  }
}

}  // namespace halyard::test
