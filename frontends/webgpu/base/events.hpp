#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "base/webgpu.hpp"

/// Futures and their callbacks. A callback runs exactly once, with no lock held, on a thread that
/// is inside a call of this library.
namespace halyard::webgpu {

struct Event {
  /// Zero, which the header does not define but wgpu-native accepts, means spontaneous.
  WGPUCallbackMode mode{};
  /// The device whose wgpuDevicePoll delivers it, whatever its mode, as wgpu-native's does. Or
  /// null.
  const void* device = nullptr;
  /// Blocks for at most that long, and returns whether the event is due. Empty if it already is.
  std::function<bool(std::chrono::nanoseconds)> wait{};
  /// Calls the program.
  std::function<void(bool cancelled)> fire{};
};

class Events {
 public:
  /// A spontaneous event with nothing to wait for fires before this returns.
  WGPUFuture add(Event event);

  // These fire the events that are due, in the order that they were added.
  void process();
  void process_for(const void* device);
  void process_spontaneous();

  WGPUWaitStatus wait_any(std::span<WGPUFutureWaitInfo> futures, std::uint64_t timeout_ns);

  /// Counts the program's handles through which it could still ask for callbacks: those to the
  /// instance and to its devices. When the last one goes, what is pending is cancelled.
  void add_listener();
  void remove_listener();

 private:
  using Pending = std::pair<std::uint64_t, std::shared_ptr<const Event>>;

  void fire_due(const auto& is_eligible);
  /// Does nothing if another thread was first.
  void fire(const Pending& pending, bool cancelled);

  std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<const Event>> pending_;
  /// The callbacks that are running. A future is not complete until its callback has returned.
  std::map<std::uint64_t, std::thread::id> firing_;
  std::condition_variable fired_;
  std::uint64_t last_id_ = 0;
  std::size_t listeners_ = 0;
};

}  // namespace halyard::webgpu
