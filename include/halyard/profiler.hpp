#pragma once

#include <cstdint>
#include <string_view>

#include "halyard/error.hpp"
#include "halyard/handle.hpp"
#include "halyard/profile.hpp"

namespace halyard {

namespace detail {
struct ProfilerState;
struct HostScopeState;
}  // namespace detail

struct ProfilerDesc {
  /// Where the device or a kernel cannot do `overlap`, it becomes `isolated`, with a note.
  ProfileMode mode = ProfileMode::overlap;
  /// The most zones of the device, and the most of the host, that wait to be collected. Past that,
  /// the oldest are dropped. A level with more statistics or labels than one counts as that many.
  std::uint64_t max_zones = std::uint64_t{1} << 20;
  /// Whether it also times the device's compiles, pipeline builds, submissions and waits: all of
  /// them, for as long as it lives.
  bool host_zones = true;
  /// Needs capability::pipeline_statistics. Counting may keep commands from overlapping.
  bool statistics = false;
};

/// A zone on the thread that made it, which ends when the last copy is dropped.
class HostScope : public detail::Handle<detail::HostScopeState> {};

/// Gathers the times of the Programs and submissions that are given it. Any thread may use it.
class HALYARD_API Profiler : public detail::Handle<detail::ProfilerState> {
 public:
  /// The one that it was asked for, or the one that the device falls back to.
  ProfileMode mode() const;
  /// Takes all that has finished since the last call. It never waits for the device.
  Result<Profile> collect() const;
  /// Starts a zone on this thread. With no memory for one, it is empty.
  [[nodiscard]] HostScope scope(std::string_view label) const;
};

}  // namespace halyard
