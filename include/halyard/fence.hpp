#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>

#include "halyard/error.hpp"

/// Queues, and waiting for submitted work.
namespace halyard {

namespace detail {
struct DeviceState;
struct Internals;
}  // namespace detail

/// A timeout that never expires.
inline constexpr std::chrono::nanoseconds kForever{INT64_MAX};

/// The queue that runs a submission. Results are always as if submissions ran in the order they
/// were made. The choice of queue affects only which work can overlap.
enum class Queue : std::uint8_t {
  /// Accepts all work, and runs submissions in order.
  main,
  /// Accepts buffer copies, fills and uploads, and runs them in order. With
  /// capability::transfer_queue it runs concurrently with the main queue, and the two queues wait
  /// for each other only where they use the same bytes.
  transfer,
};

/// Signals that a submission has finished. A Fence is a cheap value that any thread may copy, wait
/// on or drop, and dropping it does not wait. It keeps its device open. A default-constructed Fence
/// is already signalled. Device::on_done attaches a callback to one.
class HALYARD_API Fence {
 public:
  /// Returns whether the work has finished, without waiting.
  Result<bool> poll() const;
  /// Blocks until the work has finished, or fails with ErrorCode::timeout.
  Result<> wait(std::chrono::nanoseconds timeout = kForever) const;

 private:
  friend struct detail::Internals;

  std::shared_ptr<detail::DeviceState> device_;
  std::array<std::uint64_t, 2> values_{};  ///< What each queue's timeline has to reach.
};

}  // namespace halyard
