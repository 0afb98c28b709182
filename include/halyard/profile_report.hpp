#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/counters.hpp"
#include "halyard/error.hpp"
#include "halyard/names.hpp"
#include "halyard/profile.hpp"

/// Turns a Profile into summaries and files. Link `halyard::profile`. Time and memory are linear in
/// the number of zones. A zone with an invalid label index, or that ends before it starts, is an
/// error. Every function is thread-safe, and keeps no reference to its arguments.
namespace halyard {

/// The enumerator's name.
HALYARD_API std::string_view to_string(ZoneKind kind);

/// Makes text one line of valid UTF-8, by writing control characters and invalid bytes as `\xNN`.
HALYARD_API std::string printable(std::string_view text);

/// Appends a later Profile from the same Profiler. The time taken is linear in the size of `more`.
HALYARD_API Result<> merge(Profile& into, const Profile& more);

/// Statistics for the zones of one kind and label, in nanoseconds. Percentiles use the nearest
/// rank.
struct LabelSummary {
  std::string label{};
  ZoneKind kind{};
  bool on_host = false;
  std::uint64_t count = 0;
  std::int64_t total = 0;
  std::int64_t median = 0;
  std::int64_t p95 = 0;
  /// The fraction of ProfileSummary::busy. Each instant is split equally among the commands running
  /// then, or goes to the level if none was timed. Shares sum to 1. Scopes and host zones have
  /// none.
  double share = 0;
  std::uint64_t groups = 0;  ///< The total of Zone::groups.
  std::uint64_t bytes = 0;   ///< The total of Zone::bytes. Divided by `total`, it gives GB/s.
};

/// Why a device ran nothing. The parts add up to ProfileSummary::span less ProfileSummary::busy.
struct IdleTime {
  std::int64_t within_submissions = 0;   ///< Barriers, and starting the next command.
  std::int64_t waiting_for_host = 0;     ///< The next submission had not been made.
  std::int64_t between_submissions = 0;  ///< It had, and the driver had yet to start it.
};

/// The result of `summarize`. Times are in nanoseconds.
struct ProfileSummary {
  /// Sorted by descending share, then by descending total. Worker zones are left out.
  std::vector<LabelSummary> labels{};
  /// From the first start to the last end of the commands and levels.
  std::int64_t span = 0;
  /// The part of `span` during which any command or level was running.
  std::int64_t busy = 0;
  /// The largest number of commands that ran at once.
  std::uint32_t concurrency = 0;
  IdleTime idle{};
};

/// Computes statistics per label, and how busy the device was.
HALYARD_API Result<ProfileSummary> summarize(const Profile& profile);

/// The kind of zone in a lane. Scopes and levels enclose other zones, so they get separate lanes.
enum class Layer : std::uint8_t { scopes, levels, work };

/// A timeline row, whose zones do not overlap.
struct Lane {
  Track track{};
  std::uint32_t track_index = 0;
  Layer layer = Layer::work;
  std::uint32_t row = 0;  ///< The index among lanes with the same track, track_index and layer.
  /// The earliest time at which the lane's next zone may start.
  std::int64_t free_from = INT64_MIN;
};

/// A lane's display name, such as "main queue #2", "main queue levels" or "worker 5".
HALYARD_API std::string name_of(const Lane& lane);

/// The result of `assign_lanes`.
struct LaneLayout {
  /// The lane of one zone, as indices into Profile::zones and `lanes`.
  struct Place {
    std::uint32_t zone = 0;
    std::uint32_t lane = 0;
  };

  std::vector<Lane> lanes{};
  std::vector<Place> places{};  ///< One per zone, sorted by start time.
};

/// Assigns each zone, in order of start time, to the first free lane of its track and layer. To
/// continue an earlier layout, pass its lanes, which keep their indices.
HALYARD_API Result<LaneLayout> assign_lanes(const Profile& profile,
                                            std::span<const Lane> earlier = {});

/// Options for `write_table`.
struct TableDesc {
  /// The row limit for each section: commands, scopes, host zones and pipeline statistics.
  std::size_t max_rows = 24;
};

/// Writes the summary as text, with the mode and the notes.
HALYARD_API Result<> write_table(std::ostream& out, const Profile& profile,
                                 const TableDesc& desc = {});

/// Options for `write_trace`.
struct TraceDesc {
  std::string_view device = "device";
  std::span<const WorkerStatistics> workers{};
};

/// Writes Chrome trace JSON, for Perfetto. Each lane is a thread, and a zone's category is its
/// kind.
HALYARD_API Result<> write_trace(std::ostream& out, const Profile& profile,
                                 const TraceDesc& desc = {});

/// Options for `write_timeline`.
struct TimelineDesc {
  std::string_view title{};
};

/// Writes an SVG timeline of the period in which the device worked. Zones narrower than a pixel are
/// merged, so the file does not grow with their number.
HALYARD_API Result<> write_timeline(std::ostream& out, const Profile& profile,
                                    const TimelineDesc& desc = {});

}  // namespace halyard
