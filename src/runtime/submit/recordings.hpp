#pragma once

#include <memory>
#include <span>
#include <vector>

#include "plan/footprint.hpp"
#include "plan/rebinding.hpp"
#include "runtime/device/owned.hpp"

namespace halyard::detail {

/// A Program's recordings, by the slot bindings that each was last pointed at.
///
/// Bindings that are new take over an idle recording, if the device can rebind it. Those that come
/// back after being displaced so get one of their own, and a rotation settles into plain replays.
class Recordings {
 public:
  struct Key {
    /// BoundSlots::extents, and then the descriptor sets of tables. Holding no buffer lets each be
    /// freed.
    std::vector<plan::Extent> extents;
    std::vector<std::byte> push;

    bool operator==(const Key&) const = default;
  };

  using Handle = std::shared_ptr<HalyardRecording>;

  struct Recording {
    Handle handle;
    HalyardPoint last_use{};  ///< Its queue is the one it was recorded for.
    Key key;
    std::shared_ptr<plan::Footprint> footprint{};  ///< Of the slots and tables.
    std::uint64_t tables_serial = 0;               ///< As BoundTables::serial, for that footprint.
  };

  /// With a profiler, which must outlive it, no recording is in flight twice.
  Recordings(DeviceState& device, std::uint32_t capacity, ProfilerState* profiler)
      : device_(device), capacity_(capacity), profiler_(profiler) {}

  /// `movable` says for each slot what `rebinding` says for its resource.
  void allow(plan::Rebinding rebinding, std::vector<bool> movable);

  // What these return is valid until the next call.
  /// Null if none can be submitted as it is.
  Result<Recording*> find(std::uint32_t queue, const Key& key);
  /// `plan` has the key's buffers in it.
  Result<Recording*> add(std::uint32_t queue, const Key& key, const HalyardPlan& plan,
                         Counters& counted);

  /// Of the last time that the plan was recorded.
  const Counters& last_recorded() const { return last_recorded_; }

 private:
  // Each takes a recording's handle out of the list. One that is still running is never changed.
  /// Null if none can be rebound, or if the key deserves a recording of its own.
  Result<Handle> take_to_rebind(std::uint32_t queue, const Key& key);
  Result<Handle> take_to_record(std::uint32_t queue, Counters& counted);

  /// Whether it has finished, and any times that it holds have been read.
  Result<bool> is_idle(const Recording& recording);
  bool differs_only_where_movable(const Key& a, const Key& b) const;

  DeviceState& device_;
  const std::uint32_t capacity_;
  ProfilerState* const profiler_;
  plan::Rebinding rebinding_;
  std::vector<bool> movable_;
  std::vector<Recording> recordings_;  ///< The least recently used first.
  std::vector<Key> displaced_;         ///< Likewise.
  Counters last_recorded_;
};

}  // namespace halyard::detail
