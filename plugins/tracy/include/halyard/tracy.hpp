#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "halyard/profile_report.hpp"

namespace halyard {

struct TracyDesc {
  std::string device{};  ///< Put before the name of each lane.
  /// For a client built with TRACY_ON_DEMAND: sends nothing while no profiler is connected.
  bool on_demand = false;
};

/// Shows profiles live in Tracy, each lane as a GPU context. Tracy never frees a context, so keep
/// one sink for as long as its Profiler. It belongs to one thread at a time.
///
/// Tracy's stock client listens on all interfaces and broadcasts as soon as it is loaded.
class TracySink {
 public:
  explicit TracySink(TracyDesc desc = {}) : desc_(std::move(desc)) {}
  TracySink(const TracySink&) = delete;
  TracySink& operator=(const TracySink&) = delete;

  /// Takes each result of Profiler::collect in turn. With Device::workers, it also plots what the
  /// pool has done since the last call.
  Result<> send(const Profile& profile, std::span<const WorkerStatistics> workers = {});

  /// Zones whose lanes got no context, since the process had used up Tracy's.
  std::uint64_t dropped() const { return dropped_; }

 private:
  void open_lanes(std::span<const Lane> lanes);
  void plot(std::span<const WorkerStatistics> workers);

  TracyDesc desc_;
  std::vector<Lane> lanes_;
  std::vector<std::optional<std::uint8_t>> contexts_;  ///< For each lane.
  WorkerStatistics pool_;
  std::uint64_t dropped_ = 0;
};

}  // namespace halyard
