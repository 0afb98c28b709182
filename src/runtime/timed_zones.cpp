#include "runtime/timed_zones.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "halyard/backend_array.hpp"

namespace halyard::detail {
namespace {

using plan::Timetable;

/// The least that holds all that it was given. It starts empty.
struct Stretch {
  std::int64_t start = std::numeric_limits<std::int64_t>::max();
  std::int64_t end = std::numeric_limits<std::int64_t>::min();

  explicit operator bool() const { return start <= end; }
  void add(const Stretch& more) {
    start = std::min(start, more.start);
    end = std::max(end, more.end);
  }
};

/// Far beyond any real time, and far from overflow. A wild reading stops there.
std::int64_t whole(double number) {
  constexpr double kMost = 0x1p60;
  return static_cast<std::int64_t>(std::clamp(std::floor(number), -kMost, kMost));
}

/// The length is rounded once, and down, so that zones which touch never come to overlap.
Stretch between(const TickClock& clock, std::uint64_t first, std::uint64_t last) {
  const std::int64_t start = clock.time_of(first);
  const double ticks =
      static_cast<double>(clock.ticks_until(last)) - static_cast<double>(clock.ticks_until(first));
  return {start, start + whole(ticks * clock.tick_ns)};
}

class ZoneMaker {
 public:
  ZoneMaker(const Timetable& timetable, const Readings& readings, TimedZones& out)
      : timetable_(timetable),
        readings_(readings),
        stamps_(readings.times.stamps),
        out_(out),
        times_(timetable.entries.size()) {}

  void read_stamps() {
    for (std::size_t index = 0; index < times_.size(); ++index) {
      const Timetable::Entry& entry = timetable_.entries[index];
      if (entry.source != Timetable::Source::stamps) continue;
      times_[index] = between(readings_.clock, stamps_[entry.from], stamps_[entry.to]);
      if (!times_[index]) ++out_.lost;
    }
  }

  /// A zone outside the stamps around it is one that the clock wrapped in, among its groups. None
  /// can be placed in a submission that lasts about as long as the clock takes to wrap.
  void read_stripes() {
    const Stretch window = between(readings_.clock, stamps_[timetable_.before_stripes],
                                   stamps_[timetable_.stamps - 1]);
    const std::vector<plan::Stripe> ticks = merged_stripes();
    const TickClock clock =
        readings_.shader_clock.is_the_same ? readings_.clock : own_clock(ticks, window.start);
    const double period = std::ldexp(clock.tick_ns, static_cast<int>(clock.bits));
    const bool is_clear = static_cast<double>(window.end - window.start) < period * 7 / 8;
    const std::int64_t slack = 50'000 + ((window.end - window.start) / 50);
    for (std::size_t index = 0; index < times_.size(); ++index) {
      if (ticks[index].inverted_start == 0) continue;  // No group ran.
      const Stretch time = between(clock, ~ticks[index].inverted_start, ticks[index].end);
      if (is_clear && time && time.start >= window.start - slack &&
          time.end <= window.end + slack) {
        times_[index] = time;
      } else {
        ++out_.lost;
      }
    }
  }

  void read_spans() {
    const std::vector<Timetable::Entry>& entries = timetable_.entries;
    for (const HalyardTimeSpan& span : abi::Items<HalyardTimeSpan>(readings_.times.spans)) {
      const auto entry = std::ranges::upper_bound(entries, span.command, {}, &Timetable::Entry::to);
      const Stretch time = between(readings_.clock, span.start, span.end);
      if (entry == entries.end() || !time) continue;
      times_[static_cast<std::size_t>(entry - entries.begin())].add(time);
      if (span.worker == HALYARD_NO_INDEX) continue;
      Zone& share = add_zone(*entry, time);
      share.kind = ZoneKind::work;
      share.track = Track::worker;
      share.track_index = span.worker;
    }
  }

  void add_entries_and_scopes() {
    std::vector<Stretch> scopes(timetable_.scopes.size());
    for (std::size_t index = 0; index < times_.size(); ++index) {
      if (!times_[index]) continue;
      const Timetable::Entry& entry = timetable_.entries[index];
      add_zone(entry, times_[index]);
      if (entry.scope != plan::kNone) scopes[entry.scope].add(times_[index]);
    }
    for (std::size_t index = scopes.size(); index-- > 0;) {
      if (!scopes[index]) continue;
      const Timetable::Scope& scope = timetable_.scopes[index];
      if (scope.parent != plan::kNone) scopes[scope.parent].add(scopes[index]);
      add_zone({.kind = ZoneKind::scope,
                .mode = timetable_.mode,
                .label = scope.label,
                .scope = scope.parent},
               scopes[index]);
    }
  }

  void add_statistics() {
    const abi::Items<HalyardPipelineStatistics> all = readings_.times.statistics;
    if (all.size() < timetable_.counted.size()) return;
    for (std::uint32_t index = 0; index < timetable_.counted.size(); ++index) {
      const Timetable::Entry& entry = timetable_.counted[index];
      const HalyardPipelineStatistics& it = all[index];
      out_.statistics.push_back({readings_.submission, entry.label, entry.command, it.vertices,
                                 it.primitives, it.vertex_invocations, it.fragment_invocations,
                                 it.compute_invocations});
    }
  }

  /// Moves all of the zones together, and so changes no duration and no overlap.
  void move_within_bounds() {
    Stretch all;
    for (const Zone& zone : out_.zones) all.add({zone.start, zone.end});
    if (!all) return;
    const std::int64_t shift = std::max(std::min<std::int64_t>(readings_.latest - all.end, 0),
                                        readings_.earliest - all.start);
    for (Zone& zone : out_.zones) {
      zone.start += shift;
      zone.end += shift;
    }
    out_.end = all.end + shift;
  }

 private:
  /// One for each entry.
  std::vector<plan::Stripe> merged_stripes() const {
    std::vector<plan::Stripe> merged(times_.size());
    for (std::size_t index = 0; index < merged.size(); ++index) {
      const Timetable::Entry& entry = timetable_.entries[index];
      if (entry.source != Timetable::Source::stripes) continue;
      for (std::uint32_t number = entry.from; number < entry.to; ++number) {
        const plan::Stripe& it = readings_.stripes[plan::place_of_stripe(number)];
        merged[index].inverted_start = std::max(merged[index].inverted_start, it.inverted_start);
        merged[index].end = std::max(merged[index].end, it.end);
      }
    }
    return merged;
  }

  /// A shader clock with an origin of its own is pinned to the stamp before its first dispatch.
  TickClock own_clock(std::span<const plan::Stripe> ticks, std::int64_t first_start) const {
    TickClock clock{.tick_ns = readings_.shader_clock.tick_ns, .bits = 32, .host_ns = first_start};
    for (const plan::Stripe& it : ticks) {
      if (it.end > UINT32_MAX) clock.bits = 64;
    }
    bool pinned = false;
    for (const plan::Stripe& it : ticks) {
      if (it.inverted_start == 0) continue;
      if (!pinned || clock.ticks_until(~it.inverted_start) < 0) clock.ticks = ~it.inverted_start;
      pinned = true;
    }
    return clock;
  }

  Zone& add_zone(const Timetable::Entry& entry, const Stretch& time) {
    return out_.zones.emplace_back(
        Zone{.start = time.start,
             .end = time.end,
             .submission = readings_.submission,
             .label = entry.label,
             .scope = entry.scope == plan::kNone ? kNoIndex : timetable_.scopes[entry.scope].path,
             .command = entry.command,
             .track = readings_.track,
             .kind = entry.kind,
             .mode = entry.mode});
  }

  const Timetable& timetable_;
  const Readings& readings_;
  const abi::Items<std::uint64_t> stamps_;
  TimedZones& out_;
  std::vector<Stretch> times_;  ///< For each entry.
};

}  // namespace

TickClock TickClock::at(std::int64_t moment) const {
  const std::int64_t later = whole(0.5 + (static_cast<double>(moment - host_ns) / tick_ns));
  return {tick_ns, bits, ticks + static_cast<std::uint64_t>(later),
          host_ns + whole(static_cast<double>(later) * tick_ns)};
}

std::int64_t TickClock::ticks_until(std::uint64_t reading) const {
  if (bits >= 64) return static_cast<std::int64_t>(reading - ticks);
  const std::uint64_t wrap = std::uint64_t{1} << bits;
  return static_cast<std::int64_t>(((reading - ticks + (wrap / 8)) & (wrap - 1)) - (wrap / 8));
}

std::int64_t TickClock::time_of(std::uint64_t reading) const {
  return host_ns + whole(static_cast<double>(ticks_until(reading)) * tick_ns);
}

TimedZones zones_from(const Timetable& timetable, const Readings& readings) {
  TimedZones out{.end = readings.earliest};
  if (readings.clock.bits == 0 || readings.times.stamps.count < timetable.stamps) {
    out.lost = timetable.entries.size();
    return out;
  }
  out.zones.reserve(timetable.entries.size() + timetable.scopes.size() +
                    readings.times.spans.count);
  ZoneMaker maker(timetable, readings, out);
  maker.read_stamps();
  if (timetable.before_stripes != plan::kNone) maker.read_stripes();
  if (timetable.stamps == 0) maker.read_spans();
  maker.add_entries_and_scopes();
  maker.add_statistics();
  maker.move_within_bounds();
  return out;
}

}  // namespace halyard::detail
