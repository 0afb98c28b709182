#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cache/store.hpp"
#include "runtime/loader/backend.hpp"

namespace halyard::detail {

/// Carries a backend's compiled pipelines from one run to the next, as one file for each device and
/// driver. Of processes that save at once, the last wins, and the others compile again later.
class PipelineCache {
 public:
  PipelineCache(const DeviceDesc& desc, const HalyardBackend& backend,
                const HalyardDeviceInfo& device);

  /// What to open the device with: nothing if no cache is kept, and no bytes if it has no good
  /// file.
  std::optional<std::vector<std::byte>> load();
  /// Whether `load` found a good file.
  bool is_warm() const { return warm_; }
  void note_new_pipeline() { stale_ = true; }
  Result<> save(const BackendDevice& device);

 private:
  cache::Store store_;
  std::string key_;  ///< Empty if no cache is kept.
  bool warm_ = false;
  std::atomic<bool> stale_ = false;
  std::mutex mutex_;
  std::optional<std::uint64_t> saved_hash_;
};

}  // namespace halyard::detail
