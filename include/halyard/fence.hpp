#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "halyard/error.hpp"

namespace halyard {

namespace detail {
struct DeviceState;
struct Internals;
}  // namespace detail

/// As a timeout: none.
inline constexpr std::chrono::nanoseconds kForever{INT64_MAX};

/// Where a submission runs. Results are always those of running submissions in the order they were
/// made; the choice of queue only changes what waits for what.
enum class Queue : std::uint8_t {
  /// Takes all work, each submission after the one before.
  main,
  /// Takes copies, fills and uploads of buffers, each after the one before. With
  /// capability::transfer_queue they run beside the main queue, and the two wait for each other
  /// only where they use the same bytes.
  transfer,
};

/// The end of a submission. A cheap value that any thread may copy, wait on or drop; dropping it
/// does not wait. It keeps its device open. A default-constructed Fence is done.
class HALYARD_API Fence {
 public:
  /// Whether the work is done. Never waits for the device.
  Result<bool> poll() const;
  /// Blocks until the work is done, or fails with ErrorCode::timeout.
  Result<> wait(std::chrono::nanoseconds timeout = kForever) const;

 private:
  friend struct detail::Internals;

  std::shared_ptr<detail::DeviceState> device_;
  std::uint32_t queue_ = 0;
  std::uint64_t value_ = 0;
};

}  // namespace halyard
