#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/counters.hpp"
#include "halyard/error.hpp"
#include "halyard/profile.hpp"

/// Turns a Profile into summaries and files; link halyard::profile. Time and memory are linear in
/// the number of zones. A zone that names no label, or ends before it starts, is an error. Any
/// thread may call these, and none keeps what it is given.
namespace halyard {

/// The enumerator's name.
HALYARD_API std::string_view to_string(ProfileMode mode);
HALYARD_API std::string_view to_string(ZoneKind kind);

/// One line of UTF-8: control characters, and bytes that are not UTF-8, become `\xNN`.
HALYARD_API std::string printable(std::string_view text);

/// Appends what a later call to the same Profiler collected, in time that is linear in `more`.
HALYARD_API Result<> merge(Profile& into, const Profile& more);

/// The zones of one kind with one label. Times are nanoseconds, and percentiles go by nearest rank.
struct LabelSummary {
  std::string label{};
  ZoneKind kind{};
  bool on_host = false;
  std::uint64_t count = 0;
  std::int64_t total = 0;
  std::int64_t median = 0;
  std::int64_t p95 = 0;
  /// Of ProfileSummary::busy. Each moment is divided equally among the commands that run in it, or
  /// is its level's if none was timed, so the shares add up to 1. Scopes and the host have none.
  double share = 0;
};

struct ProfileSummary {
  /// The greatest share first, and then the greatest total. Workers' zones are left out.
  std::vector<LabelSummary> labels{};
  /// From the first start to the last end of the commands and levels.
  std::int64_t span = 0;
  /// The part of that in which any of them ran.
  std::int64_t busy = 0;
  /// The most commands that ran at one moment.
  std::uint32_t concurrency = 0;
};

HALYARD_API Result<ProfileSummary> summarize(const Profile& profile);

/// Scopes and levels span other zones, and so have lanes apart from them.
enum class Layer : std::uint8_t { scopes, levels, work };

/// A row of zones that follow one another.
struct Lane {
  Track track{};
  std::uint32_t track_index = 0;
  Layer layer = Layer::work;
  std::uint32_t row = 0;  ///< Among those that are alike in the three above.
  /// The earliest start of its next zone.
  std::int64_t free_from = INT64_MIN;
};

/// Such as "main queue #2", "main queue levels" or "worker 5".
HALYARD_API std::string name_of(const Lane& lane);

struct LaneLayout {
  struct Place {
    std::uint32_t zone = 0;
    std::uint32_t lane = 0;
  };

  std::vector<Lane> lanes{};
  std::vector<Place> places{};  ///< One for each zone, by start time.
};

/// Gives each zone, by start time, the first free lane of its track and layer. To go on from an
/// earlier layout, pass its lanes: they keep their indices.
HALYARD_API Result<LaneLayout> assign_lanes(const Profile& profile,
                                            std::span<const Lane> earlier = {});

struct TableDesc {
  /// For each of the commands, the scopes, the host and the pipeline statistics.
  std::size_t max_rows = 24;
};

/// The summary as text, with the mode and the notes.
HALYARD_API Result<> write_table(std::ostream& out, const Profile& profile,
                                 const TableDesc& desc = {});

struct TraceDesc {
  std::string_view device = "device";
  std::span<const WorkerStatistics> workers{};
};

/// Chrome trace JSON, for Perfetto. Each lane is a thread, and a zone's category is its kind.
HALYARD_API Result<> write_trace(std::ostream& out, const Profile& profile,
                                 const TraceDesc& desc = {});

struct TimelineDesc {
  std::string_view title{};
};

/// An SVG picture of the lanes while the device worked. Zones narrower than a pixel are drawn
/// together, so its size does not grow with their number.
HALYARD_API Result<> write_timeline(std::ostream& out, const Profile& profile,
                                    const TimelineDesc& desc = {});

}  // namespace halyard
