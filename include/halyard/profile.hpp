#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// What a Profiler finds, as plain data. profile_report.hpp turns it into summaries and files.
namespace halyard {

enum class ProfileMode : std::uint8_t {
  /// Each dispatch as it really runs, beside the others: from the start of its first invocation to
  /// the end of its last. A GPU cannot time other commands so, and a level that has any is also
  /// timed as in `levels`.
  overlap,
  /// Each level and each render pass, by timestamps only where the device waits anyway. A level of
  /// one command is reported as that command.
  levels,
  /// Each command alone, with nothing running beside it.
  isolated,
};

enum class ZoneKind : std::uint8_t {
  // On a queue.
  dispatch,
  copy,
  fill,
  pass,
  level,
  /// From the first start to the last end of the zones in a Graph's scope, or a Profiler's scope.
  scope,
  /// One worker's unbroken share of a command.
  work,
  // On a thread of the host.
  compile,
  build,  ///< Of a native pipeline.
  submit,
  wait,
};

/// Where a zone ran: on a queue, on one of a device's workers, or on a thread of the host.
enum class Track : std::uint8_t { main_queue, transfer_queue, worker, thread };

/// For a label or a command.
inline constexpr std::uint32_t kNoIndex = UINT32_MAX;

/// A named stretch of time.
struct Zone {
  /// Nanoseconds on std::chrono::steady_clock.
  std::int64_t start = 0;
  std::int64_t end = 0;
  /// Counts the Profiler's submissions from 1. Zero on a thread of the host.
  std::uint64_t submission = 0;
  std::uint32_t label = 0;  ///< Into Profile::labels.
  /// Likewise: the Graph's scopes that it is in, as "outer/inner".
  std::uint32_t scope = kNoIndex;
  std::uint32_t command = kNoIndex;  ///< As its Graph counts them.
  std::uint32_t track_index = 0;     ///< Which worker, or which thread.
  Track track{};
  ZoneKind kind{};
  ProfileMode mode{};  ///< What timed it, unless it is on a thread of the host.

  std::int64_t duration() const { return end - start; }
};

/// What the device counted in one dispatch or render pass.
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

/// A hash table of indices into Profile::labels, which has the first `count` of them.
struct LabelIndex {
  std::vector<std::uint32_t> buckets{};
  std::uint32_t count = 0;
};

}  // namespace detail

struct Profile {
  /// As Profiler::mode. One submission may still have fallen back; its zones say so.
  ProfileMode mode{};
  /// Why anything was not timed as asked, as sentences.
  std::vector<std::string> notes{};
  std::vector<std::string> labels{};  ///< Each once.
  /// Submission by submission, and then those of the host's threads.
  std::vector<Zone> zones{};
  std::vector<PipelineStatistics> statistics{};
  /// Zones that were over ProfilerDesc::max_zones, or whose times the device did not give.
  std::uint64_t dropped = 0;
  /// What `merge` finds labels by. Reset it to `{}` after renaming or reordering them.
  detail::LabelIndex label_index{};
};

}  // namespace halyard
