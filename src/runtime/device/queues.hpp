#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "plan/footprint.hpp"
#include "runtime/device/fifo.hpp"
#include "runtime/device/host_log.hpp"
#include "runtime/device/print_log.hpp"
#include "runtime/loader/backend.hpp"
#include "runtime/loader/forks.hpp"

namespace halyard::detail {

/// The footprints of one submission; either may be null. While it is unfinished, only Queues
/// may touch one that is not sealed.
using Footprints = std::array<std::shared_ptr<plan::Footprint>, 2>;

/// A range that the host has mapped, or a texture that the application has.
struct Claim {
  plan::Extent extent;
  Access access{};
  std::string_view label;
  /// Whether its buffer's address was ever taken. Null for a texture.
  const std::atomic<bool>* addressed = nullptr;
  /// It lasts only while bytes are copied, so a submission waits for it where it would be refused.
  bool is_brief = false;
};

/// What has been submitted to a device and is not known to have finished, and all that follows from
/// it: which queue waits for which, when the host may touch a range, and when an object may go.
///
/// Nothing is noted on buffers when work is submitted, which would make a replay cost as much as
/// the buffers it has. Questions are put to the footprints of the unfinished submissions instead.
///
/// Any thread may call it, and no lock is held while one waits.
class Queues {
 public:
  static constexpr std::size_t kMaxUnfinished = 256;
  /// A point on each queue's timeline.
  using Values = std::array<std::uint64_t, HALYARD_QUEUE_COUNT>;

  /// `while_waiting` is as in DeviceDesc.
  Queues(const BackendDevice& backend, HostLogs& logs, PrintLog& prints,
         std::function<Result<>()> while_waiting)
      : backend_(backend), logs_(logs), prints_(prints), while_waiting_(std::move(while_waiting)) {}
  /// Waits for all work, and destroys all that was retired.
  ~Queues();

  /// Runs recordings after all that was submitted to its queue, and after what it has a hazard
  /// with on the other.
  Result<HalyardPoint> submit(std::uint32_t queue, std::span<HalyardRecording* const> recordings,
                              const Footprints& footprints);
  /// Holds back submissions to one queue, and nothing else. For presenting, which may block.
  std::unique_lock<std::mutex> take_turn(std::uint32_t queue) {
    return std::unique_lock(queues_[queue].turn);
  }
  HalyardPoint last_submitted(std::uint32_t queue) const {
    return {queue, queues_[queue].submitted};
  }
  Values submitted() const;

  /// As far as the last call that asked the backend could tell.
  bool known_finished(HalyardPoint point) const {
    return point.value <= queues_[point.queue].finished;
  }
  bool all_known_finished(const Values& values) const {
    return known_finished({0, values[0]}) && known_finished({1, values[1]});
  }
  /// Waits until a submission would not have to. For a caller that submits with a lock held.
  Result<> wait_for_room(std::uint32_t queue);

  Result<bool> poll(HalyardPoint point);
  Result<> wait(HalyardPoint point, std::chrono::nanoseconds timeout = kForever);
  Result<bool> poll_all(const Values& values);
  Result<> wait_all(const Values& values, std::chrono::nanoseconds timeout = kForever);
  Result<> wait_idle();
  /// Locks a mutex whose holder may be waiting for the device, and so counts as waiting for it.
  Result<std::unique_lock<std::timed_mutex>> lock_patiently(std::timed_mutex& mutex) const;

  /// Waits until no work is on a range, and then keeps new work off it. The claim must stay where
  /// it is until it is released.
  Result<> claim(const Claim& claim, std::chrono::nanoseconds timeout);
  /// The same for a brief claim. It waits only for the work so far, and gives false if more has
  /// come or is waiting to, so that neither the host nor the device can starve the other.
  Result<bool> try_claim(const Claim& claim);
  /// Keeps new work off a range, without waiting. Returns what `claim` would have waited for.
  Values reserve(const Claim& claim);
  void release(const Claim& claim);
  /// `submit` makes this check too. Making it beforehand saves recording work that is refused.
  Result<> check_unclaimed(plan::Footprint& footprint);

  /// Destroys a backend's object once everything submitted so far has finished.
  void retire(std::uint32_t object_type, void* object) noexcept;
  /// Destroys what is due, and says whether anything is still waiting to be.
  bool collect();
  /// Waits for all work as far as the backend will let it, even on a lost device, and collects.
  void drain() noexcept;

  /// From now on it counts as lost, and neither waits for nor destroys anything.
  void abandon() noexcept { abandoned_ = true; }

  /// Whether this is a forked child's copy, whose locks and backend must not be touched.
  bool is_inherited() const { return home_.is_an_ancestor(); }
  Result<> check_not_inherited() const noexcept;
  /// An error once the device is lost, and if it is inherited.
  Result<> check_alive() const noexcept;
  /// Takes note if a backend's call found the device lost.
  Result<> watch(Result<> result) noexcept;

 private:
  struct Submission {
    std::uint64_t value = 0;
    Footprints footprints;
  };
  struct QueueState {
    std::atomic<std::uint64_t> submitted = 0;
    std::atomic<std::uint64_t> finished = 0;
    /// The last submission to the other queue that this one has waited for.
    std::uint64_t awaited = 0;
    Fifo<Submission, kMaxUnfinished> unfinished;
    std::mutex turn;  ///< Taken before `mutex_`.
  };
  struct Retired {
    Values after{};
    std::uint32_t type = 0;
    void* object = nullptr;
  };

  // These need `mutex_`.
  Result<> refresh();
  void finish(HalyardPoint point);
  template <class Conflicts>
  std::uint64_t last_conflict(std::uint32_t queue, std::uint64_t after, Conflicts conflicts);
  /// The last unfinished submission on each queue that the claim has to wait for, or zero.
  Values users_of(const Claim& claim);
  Result<> check_claims(plan::Footprint& footprint) const;
  void wait_for_brief_claims(const Footprints& footprints, std::unique_lock<std::mutex>& lock);

  /// Needs `retired_mutex_`.
  void destroy_due();

  /// Delivers what shaders have printed so far, without waiting.
  void deliver_prints();
  /// The backend's wait, with calls of `while_waiting_` in between.
  Result<> wait_on_backend(HalyardPoint point, std::chrono::nanoseconds timeout);
  /// Whether what was retired after these may be destroyed.
  bool is_due(const Values& values) const;
  void lose(std::string_view cause) noexcept;
  /// Asks the backend what has finished.
  void look();
  /// Leaves it to another thread that is already at it.
  void try_to_destroy_due();

  const BackendDevice& backend_;
  HostLogs& logs_;
  PrintLog& prints_;
  const std::function<Result<>()> while_waiting_;
  const HomeProcess home_{};
  std::mutex mutex_;
  std::array<QueueState, HALYARD_QUEUE_COUNT> queues_;
  std::vector<const Claim*> claims_;
  std::condition_variable claim_released_;
  std::uint32_t held_up_ = 0;  ///< How many submissions are waiting for brief claims.
  /// Freeing memory can be slow, so it has a lock of its own. It is taken before `mutex_`.
  std::mutex retired_mutex_;
  std::deque<Retired> retired_;
  std::atomic<bool> lost_ = false;
  std::atomic<bool> abandoned_ = false;
  std::once_flag losing_;
  std::array<char, sizeof(HalyardError::message)> cause_{};  ///< The backend says it only once.
};

}  // namespace halyard::detail
