#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/backend_graphics.h"
#include "halyard/fence.hpp"
#include "runtime/fake_clock.hpp"
#include "runtime/fake_objects.hpp"

namespace halyard::test {

/// A backend called "fake" in host memory, whose two queues move only when they are told to.
///
/// Buffers are copied and filled; other commands do nothing. A wait with a time-out times out at
/// once, and one without runs only what it is waiting for. Whatever breaks a promise that backend.h
/// makes to backends fails the test. One exists at a time, as the ABI carries no context.
class FakeBackend {
 public:
  /// What every injected failure says.
  static constexpr std::string_view kComplaint = "the fake was told to fail";

  FakeBackend();
  /// Expects everything to have been destroyed.
  ~FakeBackend();

  static const HalyardBackend& table();
  /// Whether the calling thread is in a call to the backend.
  static bool is_running();

  // May be changed until a device is opened.
  HalyardDeviceInfo info;
  std::vector<const char*> capabilities{"buffer-address", "indirect-dispatch", "spirv-1.4",
                                        "spirv-1.5", "transfer-queue"};
  HalyardGraphicsInfo graphics;  ///< It counts once "graphics" is among the capabilities.
  FakeClock clock;               ///< Likewise, with "profiling".

  bool maps = true;  ///< Whether it keeps its promise to map the host's buffers.

  // As the latest instance and device were asked for.
  std::map<std::string, std::string> options;
  std::vector<std::string> enabled;

  /// Runs the queue's oldest submission, unless there is none or it waits for the other queue.
  bool step(Queue queue);
  /// Steps for as long as it can.
  void drain(Queue queue);
  std::size_t pending(Queue queue);

  /// From now on a wait without a time-out blocks until the test steps the queues.
  void hold();
  void release();
  /// Returns once a thread is blocked in such a wait.
  void await_blocked_thread();
  void lose_device();

  /// Fails the next call with this name. An empty name is any call that can fail except `poll` and
  /// `wait`, and `skip` of them succeed first.
  void fail(std::string_view call, HalyardStatus status, std::uint32_t skip = 0);
  /// Whether that failure has happened. If it has not, it is called off.
  bool take_failure();
  /// Runs `action` on the thread that next makes this call, before the call starts.
  void before(std::string_view call, std::function<void()> action);

  /// The names of the calls since this was last asked.
  std::vector<std::string_view> take_calls();
  std::size_t live(std::uint32_t object_type);
  /// The bytes in live buffers of one HALYARD_INTENT_*, and the most that there have been.
  std::uint64_t bytes(std::uint32_t intent);
  std::uint64_t peak_bytes(std::uint32_t intent);

 private:
  friend struct FakeCalls;

  struct Submission {
    std::vector<FakeObject::Ref> recordings;
    std::vector<FakeObject::Ref> uses;
    std::vector<HalyardPoint> waits;
  };
  struct Timeline {
    std::deque<Submission> pending;
    std::uint64_t reached = 0;
  };
  struct Failure {
    std::string_view call;
    HalyardStatus status = HALYARD_OK;
    std::uint32_t skip = 0;
  };

  // These expect the mutex to be held.
  bool is_reached(HalyardPoint point) const;
  void run_oldest(Timeline& timeline);
  void run_until(HalyardPoint point);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::array<Timeline, HALYARD_QUEUE_COUNT> timelines_;
  FakeObjects objects_;
  Dice dice_{0};
  std::array<std::uint64_t, 3> bytes_{};
  std::array<std::uint64_t, 3> peak_bytes_{};
  std::vector<std::string_view> calls_;
  Failure failure_;
  std::map<std::string_view, std::function<void()>> hooks_;
  int instances_ = 0;
  int devices_ = 0;
  int blocked_ = 0;
  bool held_ = false;
  bool lost_ = false;
};

}  // namespace halyard::test
