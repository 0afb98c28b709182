#include "runtime/timing/timed_zones.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "halyard/backend_array.hpp"
#include "runtime/timing/dispatch_ticks.hpp"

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

/// A clock of 64 bits that has only just started seems to have fewer, until it has run for longer.
bool has_32_bits(const Readings& readings) {
  return readings.shader_clock.seems_narrow &&
         std::ranges::all_of(readings.stripes, [](const auto& it) { return it.end <= UINT32_MAX; });
}

class ZoneMaker {
 public:
  ZoneMaker(const Timetable& timetable, const Readings& readings, TimedZones& out)
      : timetable_(timetable),
        readings_(readings),
        stamps_(readings.times.stamps),
        is_narrow_(has_32_bits(readings)),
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

  /// The stamps around the dispatches vouch for their times: each lies between them, and they leave
  /// no room for a wrap of the clock that no dispatch saw.
  void read_stripes() {
    const Stretch window = between(readings_.clock, stamps_[timetable_.before_stripes],
                                   stamps_[timetable_.stamps - 1]);
    const std::int64_t length = window.end - window.start;
    const std::vector<DispatchTicks> ticks =
        dispatch_ticks(timetable_, readings_.stripes, unwrapping_for(length));
    DispatchTicks all;
    for (const DispatchTicks& each : ticks) {
      all = {std::min(all.start, each.start), std::max(all.end, each.end)};
    }
    // A clock with an origin of its own is pinned to the stamp before its first dispatch.
    const ShaderClock& own = readings_.shader_clock;
    const TickClock clock =
        own.is_the_same ? readings_.clock : TickClock{own.tick_ns, 64, all.start, window.start};
    const Stretch seen = between(clock, all.start, all.end);
    const bool is_clear = !is_narrow_ || is_within_reach(length - (seen.end - seen.start));
    const std::int64_t slack = 50'000 + whole(static_cast<double>(length) * (0.02 + own.error));
    for (std::size_t index = 0; index < times_.size(); ++index) {
      if (!ticks[index].ran()) continue;
      const Stretch time = between(clock, ticks[index].start, ticks[index].end);
      if (is_clear && time && time.start >= window.start - slack &&
          time.end <= window.end + slack) {
        times_[index] = time;
      } else {
        ++out_.lost;
        out_.misfit = true;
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
      share.groups = share.bytes = 0;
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
  /// Whether so long a time cannot hide a wrap of 32 bits. A dispatch that is placed a wrap early
  /// may seem to add an eighth of one to those before it, and lack another eighth.
  bool is_within_reach(std::int64_t nanoseconds) const {
    return static_cast<double>(nanoseconds) < readings_.shader_clock.tick_ns * 0x1p32 * 3 / 4;
  }

  Unwrapping unwrapping_for(std::int64_t nanoseconds) const {
    if (!is_narrow_) return Unwrapping::none;
    return is_within_reach(nanoseconds) ? Unwrapping::from_first : Unwrapping::from_previous;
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
             .mode = entry.mode,
             .groups = entry.groups,
             .bytes = entry.bytes});
  }

  const Timetable& timetable_;
  const Readings& readings_;
  const abi::Items<std::uint64_t> stamps_;
  const bool is_narrow_;  ///< The shader clock has 32 bits.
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
