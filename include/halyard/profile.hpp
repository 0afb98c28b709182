#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// A Profiler's results, as plain data. profile_report.hpp turns them into summaries and files.
namespace halyard {

/// How commands are timed.
enum class ProfileMode : std::uint8_t {
  /// Times each dispatch while it overlaps others, from the start of its first invocation to the
  /// end of its last. A GPU cannot time other commands this way, so a level that has any is also
  /// timed as in `levels`.
  overlap,
  /// Times each level and render pass, with timestamp queries only where the device already waits.
  /// A level with one command is reported as that command.
  levels,
  /// Times each command with nothing else running.
  isolated,
};

/// What a zone measures.
enum class ZoneKind : std::uint8_t {
  // On a queue.
  dispatch,
  copy,
  fill,
  pass,
  level,
  /// From the first start to the last end of the zones in a Graph's scope, or a Profiler's scope.
  scope,
  /// An uninterrupted part of a command that one worker thread ran.
  work,
  // On a host thread.
  compile,
  build,  ///< Building a native pipeline.
  submit,
  wait,
};

/// Where a zone ran: on a queue, on a device's worker thread, or on a host thread.
enum class Track : std::uint8_t { main_queue, transfer_queue, worker, thread };

/// Stands for no label or no command.
inline constexpr std::uint32_t kNoIndex = UINT32_MAX;

/// A labelled time interval.
struct Zone {
  /// Nanoseconds on std::chrono::steady_clock.
  std::int64_t start = 0;
  std::int64_t end = 0;
  /// The submission's number in this Profiler, from 1. Zero for a zone on a host thread.
  std::uint64_t submission = 0;
  std::uint32_t label = 0;  ///< An index into Profile::labels.
  /// An index into Profile::labels for the enclosing Graph scopes, written as "outer/inner".
  std::uint32_t scope = kNoIndex;
  std::uint32_t command = kNoIndex;  ///< The command's index in its Graph.
  std::uint32_t track_index = 0;     ///< Which worker, or which thread.
  Track track{};
  ZoneKind kind{};
  ProfileMode mode{};  ///< The mode that timed the zone. Unused on a host thread.
  /// A dispatch's workgroups. Zero if it is indirect.
  std::uint64_t groups = 0;
  /// The size of the buffer ranges that a dispatch, copy or fill reads, plus the size of those that
  /// it writes. A shader may touch less of them, or read them many times.
  std::uint64_t bytes = 0;

  std::int64_t duration() const { return end - start; }  ///< In nanoseconds.
};

/// When the host handed a submission to the device.
struct SubmissionTime {
  std::uint64_t submission = 0;
  std::int64_t time = 0;  ///< On the clock of Zone::start.
};

/// The pipeline statistics of one dispatch or render pass.
struct PipelineStatistics {
  std::uint64_t submission = 0;
  std::uint32_t label = 0;
  std::uint32_t command = 0;
  std::uint64_t vertices = 0;
  std::uint64_t primitives = 0;
  std::uint64_t vertex_invocations = 0;
  std::uint64_t fragment_invocations = 0;
  std::uint64_t compute_invocations = 0;
};

namespace detail {

/// A hash table of indices into Profile::labels, covering the first `count` labels.
struct LabelIndex {
  std::vector<std::uint32_t> buckets{};
  std::uint32_t count = 0;
};

}  // namespace detail

/// The zones and statistics that Profiler::collect returns.
struct Profile {
  /// Profiler::mode. A submission may have fallen back to another mode; see Zone::mode.
  ProfileMode mode{};
  /// Sentences that explain why anything was not timed as requested.
  std::vector<std::string> notes{};
  std::vector<std::string> labels{};  ///< Without duplicates.
  /// Grouped by submission, followed by the zones of host threads.
  std::vector<Zone> zones{};
  std::vector<PipelineStatistics> statistics{};
  /// The number of zones that exceeded ProfilerDesc::max_zones, or that the device failed to time.
  std::uint64_t dropped = 0;
  /// Speeds up `merge`. Reset it to `{}` after renaming or reordering `labels`.
  detail::LabelIndex label_index{};
  std::vector<SubmissionTime> submissions{};  ///< For those that have zones.
};

}  // namespace halyard
