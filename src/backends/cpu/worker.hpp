#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "backends/cpu/board.hpp"
#include "backends/cpu/cost.hpp"
#include "backends/cpu/ready_list.hpp"
#include "backends/cpu/settings.hpp"
#include "backends/cpu/statistics.hpp"

namespace halyard::cpu {

class Pool;

/// Finds tasks and runs them. One thread at a time is a given worker.
///
/// It never waits for another. Whoever ends a task's last group goes on to what that makes ready.
class alignas(2 * kCacheLine) Worker {
 public:
  Worker(Pool& pool, std::uint32_t index);

  /// Returns when the timeline reaches `until`, having started nothing that comes after it, or when
  /// it has spun for long enough without finding work.
  void work(std::uint64_t until);

  Statistics statistics;

 private:
  struct alignas(kCacheLine) Scratch {
    std::array<std::byte, kMaxWorkgroupMemory> bytes;
  };
  /// What it last saw of the board and the ready list of one number.
  struct Seen {
    std::uint32_t own_slice = 0;  ///< The serial of a notice with nothing more for this worker.
    std::uint32_t offered = 0;    ///< That at its last look for something to steal.
    std::uint32_t emptied = 0;    ///< That of a notice with nothing more for anyone.
    const Task* front = nullptr;
  };

  // Each says whether it found work, and has then done it.
  bool run_own();
  bool steal(bool patiently);
  bool run_listed(std::uint32_t owner);
  bool run_posted(Board& board, Board::Notice notice, std::uint32_t slice);

  void begin_work();
  /// Runs a task and what follows from it, until the next step is another worker's.
  void run_from(Task* task);
  // Each says whether this worker ended the task.
  bool execute(Task& task, Run run);
  bool share(Task& task, Groups groups, Team team, std::uint32_t parts);
  bool run_parts(Board& board, Board::Notice notice, std::uint32_t slice, Groups claimed);
  void call(const Task& task, Groups groups);
  void call_and_time(Task& task, Groups groups);

  /// Hands out what an ended task makes ready, and gives the one to go on with, if any.
  Task* release_successors(const Task& task);
  void hand_over(TaskList tasks, std::uint32_t owner);
  void release_board();
  bool may_start() const;

  Pool& pool_;
  std::uint32_t index_;
  std::uint64_t until_ = 0;
  std::int64_t looked_ns_ = 0;
  /// Whether its last try at stealing worked, so that the next need not wait.
  bool eager_ = false;
  /// The board of the task that it has just ended, kept for the next step of the chain.
  Board* board_ = nullptr;
  /// Ready tasks that take less time than handing them over would. They run before any other.
  TaskList brief_;
  std::vector<Seen> seen_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace halyard::cpu
