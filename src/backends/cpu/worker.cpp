#include "backends/cpu/worker.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <utility>

#include "backends/cpu/pool.hpp"
#include "backends/cpu/spans.hpp"
#include "os/processor.hpp"

namespace halyard::cpu {
namespace {

/// How long work is left for the worker that it was meant for, whose cache has its data.
constexpr std::int64_t kPatienceNs = 1'500;

void read_counts(Task& task) {
  auto& counts = task.dispatch.groups;
  std::memcpy(counts, task.counts, sizeof(counts));
  task.groups = std::uint64_t{counts[0]} * counts[1] * counts[2];
}

/// Says whether that was the last predecessor. The task is then as its next run needs it.
bool arrive(Task& task) {
  const std::uint32_t predecessors = task.predecessors;
  if (predecessors == 1) return true;
  const std::atomic_ref arrived(task.arrived);
  if (arrived.fetch_add(1, std::memory_order_acq_rel) + 1 < predecessors) return false;
  arrived.store(0, std::memory_order_relaxed);
  return true;
}

}  // namespace

Worker::Worker(Pool& pool, std::uint32_t index)
    : pool_(pool),
      index_(index),
      seen_(pool.size()),
      scratch_(std::make_unique_for_overwrite<Scratch>()) {}

bool Worker::may_start() const { return until_ == UINT64_MAX || pool_.queue.finished() < until_; }

void Worker::work(std::uint64_t until) {
  until_ = until;
  looked_ns_ = os::now_ns();
  std::int64_t tired_at = looked_ns_ + pool_.spin_ns();
  std::int64_t next_theft = looked_ns_ + kPatienceNs;
  std::uint64_t submitted = pool_.queue.submitted();
  std::atomic<bool>& is_watching = pool_.ready[index_].is_watched;
  is_watching.store(true, std::memory_order_relaxed);
  while (may_start()) {
    bool found = run_own();
    const bool tired = looked_ns_ >= tired_at;
    if (!found && (eager_ || tired || looked_ns_ >= next_theft)) {
      found = eager_ = steal(!eager_ && !tired);
      next_theft = looked_ns_ + kPatienceNs;
      if (!found && tired) {
        // Submitting wakes worker 1 if all are asleep, which costs more than a short run does.
        const std::uint64_t now_submitted = pool_.queue.submitted();
        if (index_ != 1 || std::exchange(submitted, now_submitted) == now_submitted) break;
        tired_at = looked_ns_ + pool_.spin_ns();
      }
    }
    if (!found) os::relax();
    const std::int64_t began = std::exchange(looked_ns_, os::now_ns());
    if (found) {
      statistics.end_work(looked_ns_);
      is_watching.store(true, std::memory_order_relaxed);
      // Others that began with it end about as far apart as its own work took.
      tired_at = looked_ns_ + std::clamp(looked_ns_ - began, pool_.spin_ns(), 4 * pool_.spin_ns());
      next_theft = looked_ns_ + kPatienceNs;
    }
  }
  is_watching = false;
}

void Worker::begin_work() {
  statistics.begin_work(looked_ns_);
  ReadyList& own = pool_.ready[index_];
  own.is_watched = false;
  if (own.peek() != nullptr) pool_.rouse_one(index_);
}

bool Worker::run_own() {
  // Slices come first, as the rest of a team may be waiting for this one.
  for (std::uint32_t index = 0; index < seen_.size(); ++index) {
    Board& board = pool_.boards[index];
    const Board::Notice notice = board.notice();
    if (std::exchange(seen_[index].own_slice, notice.serial) == notice.serial) continue;
    const std::uint32_t slice = index_ - notice.first;
    if (slice < notice.width && run_posted(board, notice, slice)) return true;
  }
  return run_listed(index_);
}

/// A patient thief takes only what was there at its last look too.
bool Worker::steal(bool patiently) {
  const std::uint32_t count = pool_.size();
  for (std::uint32_t step = 1; step < count; ++step) {
    const std::uint32_t owner = (index_ + step) % count;
    const Task* front = pool_.ready[owner].peek();
    const bool lingers = std::exchange(seen_[owner].front, front) == front;
    if (front != nullptr && (lingers || !patiently) && run_listed(owner)) return true;
  }
  for (std::uint32_t step = 0; step < count; ++step) {
    Board& board = pool_.boards[(index_ + step) % count];
    Seen& seen = seen_[(index_ + step) % count];
    const Board::Notice notice = board.notice();
    const bool lingers = std::exchange(seen.offered, notice.serial) == notice.serial;
    if (seen.emptied == notice.serial || (patiently && !lingers)) continue;
    for (std::uint32_t tried = 0; tried < notice.width; ++tried) {
      if (run_posted(board, notice, (index_ + tried) % notice.width)) return true;
    }
    if (may_start()) seen.emptied = notice.serial;
  }
  return false;
}

bool Worker::run_listed(std::uint32_t owner) {
  ReadyList& list = pool_.ready[owner];
  Task* task = list.take_if([&] { return may_start(); });
  if (task == nullptr) return false;
  begin_work();
  if (owner != index_) {
    statistics.steals += 1;
    if (list.peek() != nullptr) pool_.rouse_one(owner);
  }
  run_from(task);
  return true;
}

bool Worker::run_posted(Board& board, Board::Notice notice, std::uint32_t slice) {
  if (!may_start()) return false;
  const bool own = notice.first + slice == index_;
  const auto claimed = board.claim(notice, slice, own ? Board::End::front : Board::End::back);
  if (!claimed) return false;
  begin_work();
  if (!own) statistics.steals += 1;
  const Task& task = board.task();
  if (run_parts(board, notice, slice, *claimed)) run_from(release_successors(task));
  return true;
}

void Worker::run_from(Task* task) {
  const Run run = task != nullptr ? pool_.queue.run() : Run();
  while (task != nullptr) {
    if (task->counts != nullptr) read_counts(*task);
    if (task->groups == 0) {
      task = release_successors(*task);
    } else if (is_known_to_run_whole(*task, run)) {
      call(*task, {0, task->groups});
      task = task->follower != nullptr ? task->follower : release_successors(*task);
    } else {
      task = execute(*task, run) ? release_successors(*task) : brief_.pop();
    }
  }
  release_board();
}

bool Worker::execute(Task& task, Run run) {
  Groups groups{0, task.groups};
  // With nobody to share with there is nothing to learn, and most recordings run only once.
  if (pool_.size() == 1) task.trusted_until = UINT64_MAX;
  if (pool_.size() == 1 || (groups.size() == 1 && run.number == 1)) {
    call(task, groups);
    return true;
  }
  const bool guessed = task.trusted_until == 0 && groups.size() > 1;
  if (guessed) task.group_ns = task.kernel_group_ns->load(std::memory_order_relaxed);
  Split split = split_of(groups.size(), task.group_ns, task.team.size, run);
  if (guessed && split.is_whole()) {
    // The guess comes from other arguments, so it is put to the test while there is time to share.
    const Groups sample = groups.piece(0, 8);
    call_and_time(task, sample);
    task.trusted_until = 0;  // The rest are timed too, as they may be unlike the sample.
    groups.first = sample.end;
    split = split_of(groups.size(), task.group_ns, task.team.size, run);
  }
  if (!split.is_whole()) {
    const auto first = static_cast<std::uint16_t>(split.width == 1 ? index_ : task.team.first);
    return share(task, groups, {first, static_cast<std::uint16_t>(split.width)}, split.parts);
  }
  if (run.number <= task.trusted_until) {
    call(task, groups);
  } else {
    call_and_time(task, groups);
  }
  return true;
}

bool Worker::share(Task& task, Groups groups, Team team, std::uint32_t parts) {
  for (std::uint32_t step = 0; board_ == nullptr && step < pool_.size(); ++step) {
    Board& board = pool_.boards[(team.first + step) % pool_.size()];
    if (board.try_reserve()) board_ = &board;
  }
  if (board_ == nullptr) {
    call(task, groups);
    return true;
  }
  Board& board = *std::exchange(board_, nullptr);
  const Board::Notice notice = board.post(task, groups, team, parts);
  const std::uint32_t slice = index_ - team.first;
  const auto claimed =
      slice < team.size ? board.claim(notice, slice, Board::End::front) : std::nullopt;
  if (claimed) return run_parts(board, notice, slice, *claimed);
  pool_.rouse(team);
  return false;
}

bool Worker::run_parts(Board& board, Board::Notice notice, std::uint32_t slice, Groups claimed) {
  pool_.rouse({static_cast<std::uint16_t>(notice.first), static_cast<std::uint16_t>(notice.width)});
  if (notice.parts > 1 && board.has_parts(notice, slice)) pool_.rouse_one(index_);

  Task& task = board.task();
  const Board::End end = notice.first + slice == index_ ? Board::End::front : Board::End::back;
  // Groups may differ in cost, so only the time of all of them says what the task takes.
  const std::uint64_t run = pool_.queue.run().number;
  const bool timed = run > task.trusted_until;
  const std::int64_t began = timed ? os::now_ns() : 0;
  std::uint64_t done = 0;
  for (std::optional next = claimed; next; next = board.claim(notice, slice, end)) {
    call(task, *next);
    done += next->size();
  }
  if (timed) board.add_time(os::now_ns() - began);
  if (!board.report(done)) return false;
  if (timed) learn(task, run, board.groups().size(), board.spent_ns());
  board_ = &board;
  return true;
}

void Worker::call(const Task& task, Groups groups) {
  try {
    if (task.timed_command == HALYARD_NO_INDEX) [[likely]] {
      task.function(&task.dispatch, groups.first, groups.end, scratch_.get());
    } else {
      task.spans->call(task, groups, index_, scratch_.get());
    }
  } catch (const std::exception& thrown) {
    pool_.queue.fail(thrown.what());
  } catch (...) {
    pool_.queue.fail("it is no std::exception");
  }
  statistics.groups += groups.size() * task.workgroups;
}

void Worker::call_and_time(Task& task, Groups groups) {
  const std::int64_t began = os::now_ns();
  call(task, groups);
  learn(task, pool_.queue.run().number, groups.size(), os::now_ns() - began);
}

Task* Worker::release_successors(const Task& task) {
  if (task.follower != nullptr) return task.follower;
  if (task.successors.empty()) {
    if (Task* first = pool_.queue.advance()) pool_.ready[index_].add(TaskList(*first));
    return nullptr;
  }

  // Once it has arrived at the last successor, the recording may end and be destroyed.
  const std::span successors = task.successors;
  Task* kept = nullptr;
  TaskList batch;
  std::uint32_t owner = 0;
  float room_ns = kHandOverNs;
  // Each is in another core's cache, and they would otherwise be fetched one after another.
  for (const Task* successor : successors) __builtin_prefetch(&successor->predecessors, 1);
  for (Task* successor : successors) {
    if (!arrive(*successor)) continue;
    if (const float cost = cost_of_short_chain(successor); cost < kListingNs + room_ns) {
      room_ns = std::max(room_ns - cost, 0.0F);
      brief_.push(*successor);
    } else if (kept == nullptr && (successors.size() == 1 || successor->team.first == index_)) {
      kept = successor;
    } else {
      if (successor->team.first != owner) hand_over(std::exchange(batch, {}), owner);
      owner = successor->team.first;
      batch.push(*successor);
    }
  }
  if (kept == nullptr && brief_.empty()) kept = batch.pop();
  hand_over(batch, owner);
  if (brief_.empty()) return kept;
  if (kept != nullptr) hand_over(TaskList(*kept), index_);
  return brief_.pop();
}

void Worker::hand_over(TaskList tasks, std::uint32_t owner) {
  if (tasks.empty()) return;
  pool_.ready[owner].add(tasks);
  if (!pool_.ready[owner].is_watched) pool_.rouse_one(owner);
}

void Worker::release_board() {
  if (board_ != nullptr) std::exchange(board_, nullptr)->release();
}

}  // namespace halyard::cpu
