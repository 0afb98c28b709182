#pragma once

#include <cstdint>
#include <optional>

#include "runtime/device/fifo.hpp"
#include "runtime/device/owned.hpp"

namespace halyard::detail {

/// Host-visible memory for bytes that one submission reads, recycled as submissions finish. It
/// starts small and grows to the device's staging size; from then on, taking space waits for it.
class StagingRing {
 public:
  /// It grows to hold this many blocks of the largest size asked for, so that a steady state is
  /// reached at once, not on the day that the device first falls behind.
  static constexpr std::uint64_t kDepth = 8;

  StagingRing(DeviceState& device, std::uint32_t queue) : device_(device), queue_(queue) {}

  /// Finds room for a block, which is taken only if `hold_until` follows before the next.
  Result<> reserve(std::uint64_t size);
  /// Copies bytes into that block, `offset` bytes from its start.
  HalyardResource put(Bytes bytes, std::uint64_t offset) const;
  /// Both, for a block that has nothing else.
  Result<HalyardResource> stage(Bytes bytes);
  void hold_until(HalyardPoint point);

 private:
  struct Block {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::uint64_t until = 0;
  };

  Result<std::uint64_t> make_room(std::uint64_t size);
  std::optional<std::uint64_t> find_room(std::uint64_t size);

  DeviceState& device_;
  std::uint32_t queue_;
  Allocation memory_;
  Fifo<Block, Queues::kMaxUnfinished> held_;
  Block staged_;
  std::uint64_t blocks_since_oversized_ = 0;
};

}  // namespace halyard::detail
