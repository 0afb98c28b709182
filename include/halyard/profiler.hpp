#pragma once

#include <cstdint>
#include <string_view>

#include "halyard/error.hpp"
#include "halyard/handle.hpp"
#include "halyard/profile.hpp"

/// Timing work on the device and the host.
namespace halyard {

namespace detail {
struct ProfilerState;
struct HostScopeState;
}  // namespace detail

/// Options for Device::create_profiler.
struct ProfilerDesc {
  /// If the device or a kernel does not support `overlap`, `isolated` is used and a note is added.
  ProfileMode mode = ProfileMode::overlap;
  /// The limit on uncollected zones, for the device and the host separately. Above it, the oldest
  /// are dropped. A level with several statistics or labels counts as that many zones.
  std::uint64_t max_zones = std::uint64_t{1} << 20;
  /// Whether to time all of the device's compiles, pipeline builds, submissions and waits on the
  /// host, for as long as the Profiler exists.
  bool host_zones = true;
  /// Collects pipeline statistics, which may prevent overlap. Needs
  /// capability::pipeline_statistics.
  bool statistics = false;
};

/// A zone on the host thread that created it. The zone ends when the last copy is dropped.
class HostScope : public detail::Handle<detail::HostScopeState> {};

/// Collects timings from the Programs and submissions that it is passed to. Any thread may use it.
class HALYARD_API Profiler : public detail::Handle<detail::ProfilerState> {
 public:
  /// The requested mode, or the mode that the device fell back to.
  ProfileMode mode() const;
  /// Returns everything that has finished since the last call. Never waits for the device.
  Result<Profile> collect() const;
  /// Starts a zone on this thread. Returns an empty handle if memory runs out.
  [[nodiscard]] HostScope scope(std::string_view label) const;
};

}  // namespace halyard
