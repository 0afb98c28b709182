#include "runtime/timing/dispatch_ticks.hpp"

#include <algorithm>

namespace halyard::detail {
namespace {

using plan::Stripe;
using plan::Timetable;

constexpr std::uint64_t kWrap = std::uint64_t{1} << 32;

/// Of the ticks that read so in 32 bits, the first that is not before `floor`.
std::uint64_t unwrap(std::uint64_t reading, std::uint64_t floor) {
  return floor + ((reading - floor) % kWrap);
}

/// From an eighth of a wrap before `anchor`, as dispatches may overlap. Zero leaves it as it is.
std::uint64_t unwrap_near(std::uint64_t reading, std::uint64_t anchor) {
  return anchor == 0 ? reading : unwrap(reading, anchor - (kWrap / 8));
}

/// The earliest of a dispatch's starts, far enough from zero to count back from; zero if it has
/// none.
std::uint64_t first_start(const Timetable::Entry& entry, std::span<const Stripe> stripes) {
  std::uint64_t first = 0;
  for (std::uint32_t number = entry.from; number < entry.to; ++number) {
    const std::uint64_t inverted = stripes[plan::place_of_stripe(number)].inverted_start;
    if (inverted == 0) continue;
    first = first == 0 ? unwrap(~inverted, kWrap << 8)
                       : std::min(first, unwrap(~inverted, first - (kWrap / 2)));
  }
  return first;
}

DispatchTicks merge(const Timetable::Entry& entry, std::span<const Stripe> stripes,
                    std::uint64_t anchor) {
  DispatchTicks all;
  bool sound = true;
  for (std::uint32_t number = entry.from; number < entry.to; ++number) {
    const Stripe& stripe = stripes[plan::place_of_stripe(number)];
    DispatchTicks own;
    if (stripe.inverted_start != 0) own.start = unwrap_near(~stripe.inverted_start, anchor);
    if (stripe.end != 0) own.end = unwrap_near(stripe.end, anchor);
    // A stripe serves one half of a wrap. This one was still in use when its half came again.
    if (anchor != 0 && own.ran() && own.end != 0 && own.end < own.start) sound = false;
    all = {std::min(all.start, own.start), std::max(all.end, own.end)};
  }
  if (!sound) all.end = all.start - 1;
  return all;
}

}  // namespace

std::vector<DispatchTicks> dispatch_ticks(const Timetable& timetable,
                                          std::span<const Stripe> stripes, Unwrapping unwrapping) {
  std::vector<DispatchTicks> ticks(timetable.entries.size());
  std::uint64_t anchor = 0;
  for (std::size_t index = 0; index < ticks.size(); ++index) {
    const Timetable::Entry& entry = timetable.entries[index];
    if (entry.source != Timetable::Source::stripes) continue;
    const std::uint64_t start = unwrapping == Unwrapping::none ? 0 : first_start(entry, stripes);
    ticks[index] = merge(entry, stripes, start == 0 ? 0 : unwrap_near(start, anchor));
    if (anchor == 0) anchor = start;
    if (start != 0 && unwrapping == Unwrapping::from_previous)
      anchor = std::max(anchor, ticks[index].end);
  }
  return ticks;
}

}  // namespace halyard::detail
