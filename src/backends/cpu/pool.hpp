#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "backends/cpu/board.hpp"
#include "backends/cpu/queue.hpp"
#include "backends/cpu/ready_list.hpp"
#include "backends/cpu/settings.hpp"
#include "backends/cpu/worker.hpp"

namespace halyard::cpu {

/// The workers, their threads, and when those sleep.
///
/// Each worker has a thread, but worker 0 is left for a thread that waits on a fence, so that there
/// are never more threads at work than workers. Its own stands in when it is needed and none waits.
///
/// No wake-up is lost: a worker is counted as asleep before its last look for work, work is
/// published before sleepers are counted, and all four steps are sequentially consistent.
class Pool {
 public:
  [[gnu::cold]] explicit Pool(const Settings& settings);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  /// Waits for what was submitted.
  ~Pool();

  void submit(const HalyardSubmitDesc& desc);
  /// Says whether the timeline reached the value in time.
  bool wait(std::uint64_t value, std::uint64_t timeout_ns);

  std::uint32_t size() const { return size_; }
  std::int64_t spin_ns() const { return spin_ns_; }
  Worker& worker(std::uint32_t index) { return workers_[index]; }

  /// Wakes up to two of a team, who each do the same once they have work.
  void rouse(Team team);
  /// Wakes that worker, or if it is awake, and so perhaps busy, another.
  void rouse_one(std::uint32_t preferred);

  Queue queue;
  std::vector<ReadyList> ready;  ///< One for each worker.
  std::vector<Board> boards;     ///< As many, though any worker may use any.

 private:
  enum class State : std::uint8_t { asleep, roused, awake };
  struct alignas(2 * kCacheLine) Seat {
    std::atomic<State> state = State::asleep;
    std::mutex mutex;
    std::condition_variable bell;
    std::thread thread;
  };

  void serve(std::uint32_t index);
  void help(std::uint64_t value);
  bool try_rouse(std::uint32_t index);
  bool try_sit(Seat& seat, State from);
  void leave(Seat& seat);
  bool has_work() const;
  void stop();

  std::uint32_t size_;
  std::int64_t spin_ns_;
  bool waiter_helps_;
  std::vector<Seat> seats_;
  std::deque<Worker> workers_;
  std::atomic<bool> stopping_ = false;
  /// Never fewer than are asleep. It changes only when one falls asleep or is woken.
  alignas(2 * kCacheLine) std::atomic<std::uint32_t> sleepers_;
};

}  // namespace halyard::cpu
