#include "backends/cpu/pool.hpp"

#include <algorithm>
#include <string>
#include <system_error>

#include "halyard/backend_failure.hpp"
#include "os/process.hpp"
#include "os/processor.hpp"
#include "os/signals.hpp"

namespace halyard::cpu {
Pool::Pool(const Settings& settings)
    : ready(settings.threads),
      boards(settings.threads),
      size_(static_cast<std::uint32_t>(settings.threads)),
      spin_ns_(static_cast<std::int64_t>(settings.spin_us) * 1000),
      waiter_helps_(settings.waiter_helps != 0),
      seats_(size_),
      sleepers_(size_) {
  for (Board& board : boards) board.make_room(size_);
  for (std::uint32_t index = 0; index < size_; ++index) workers_.emplace_back(*this, index);

  const os::HeldSignals held(os::Signals::all_but_faults);  // The threads inherit that.
  try {
    for (std::uint32_t index = 0; index < size_; ++index) {
      std::thread& thread = seats_[index].thread;
      thread = std::thread([this, index] { serve(index); });
      os::name_thread(thread, "halyard-cpu-" + std::to_string(index));
    }
  } catch (const std::system_error& error) {
    stop();
    throw abi::Failure(HALYARD_OUT_OF_MEMORY,
                       std::to_string(size_) + " threads cannot be started: " + error.what());
  } catch (...) {
    stop();
    throw;
  }
}

Pool::~Pool() {
  queue.wait(queue.submitted(), UINT64_MAX);
  stop();
}

void Pool::stop() {
  stopping_ = true;
  for (Seat& seat : seats_) {
    const std::scoped_lock lock(seat.mutex);
    seat.bell.notify_one();
  }
  for (Seat& seat : seats_) {
    if (seat.thread.joinable()) seat.thread.join();
  }
}

void Pool::submit(const HalyardSubmitDesc& desc) {
  Task* first = queue.submit(desc);
  if (first == nullptr) return;
  // The caller is likely to wait at once, and run it. Any worker that is awake steals it otherwise.
  ready[0].add(TaskList(*first));
  if (sleepers_ >= size_) rouse_one(waiter_helps_ ? 1 % size_ : 0);
}

bool Pool::wait(std::uint64_t value, std::uint64_t timeout_ns) {
  if (queue.finished() >= value) return true;
  if (timeout_ns == 0) return false;
  // A kernel may run for any time, so only a wait without a limit can take one on.
  if (timeout_ns == UINT64_MAX && waiter_helps_) {
    help(value);
    return queue.wait(value, timeout_ns);
  }
  // While worker 0 sleeps, there is a core to spin on.
  const std::int64_t began = os::now_ns();
  const std::uint64_t spin = std::min<std::uint64_t>(spin_ns_, timeout_ns);
  std::uint64_t spent = 0;
  while (spent < spin && queue.finished() < value && seats_[0].state == State::asleep) {
    os::relax();
    spent = os::now_ns() - began;
  }
  return queue.wait(value, timeout_ns - std::min(spent, timeout_ns));
}

void Pool::help(std::uint64_t value) {
  Seat& seat = seats_[0];
  if (!try_sit(seat, State::asleep) && !try_sit(seat, State::roused)) return;
  workers_[0].work(value);
  leave(seat);
  if (has_work()) rouse_one(0);
}

void Pool::serve(std::uint32_t index) {
  Seat& seat = seats_[index];
  Worker& worker = workers_[index];
  for (;;) {
    {
      std::unique_lock lock(seat.mutex);
      seat.bell.wait(lock, [&] { return stopping_ || try_sit(seat, State::roused); });
    }
    if (stopping_) return;
    worker.statistics.wake_ups += 1;
    do {
      // The stand-in makes way between submissions.
      worker.work(index == 0 && waiter_helps_ ? queue.submitted() : UINT64_MAX);
      leave(seat);
    } while (has_work() && try_sit(seat, State::asleep));
  }
}

bool Pool::try_sit(Seat& seat, State from) {
  const bool was_asleep = from == State::asleep;
  if (!seat.state.compare_exchange_strong(from, State::awake)) return false;
  if (was_asleep) --sleepers_;
  return true;
}

void Pool::leave(Seat& seat) {
  ++sleepers_;
  seat.state = State::asleep;
}

bool Pool::try_rouse(std::uint32_t index) {
  Seat& seat = seats_[index];
  State expected = State::asleep;
  if (seat.state != expected || !seat.state.compare_exchange_strong(expected, State::roused)) {
    return false;
  }
  --sleepers_;
  // Its thread has either yet to look at the state, or is waiting.
  seat.mutex.lock();
  seat.mutex.unlock();
  seat.bell.notify_one();
  return true;
}

void Pool::rouse(Team team) {
  if (sleepers_ == 0) return;
  std::uint32_t roused = 0;
  for (std::uint32_t index = team.first + team.size; index > team.first && roused < 2; --index) {
    if (try_rouse(index - 1)) ++roused;
  }
}

void Pool::rouse_one(std::uint32_t preferred) {
  if (sleepers_ == 0) return;
  for (std::uint32_t step = 0; step < size_; ++step) {
    if (try_rouse((preferred + step) % size_)) return;
  }
}

bool Pool::has_work() const {
  const auto is_listing = [](const ReadyList& list) { return list.peek() != nullptr; };
  const auto is_offering = [](const Board& board) {
    const Board::Notice notice = board.notice();
    for (std::uint32_t slice = 0; slice < notice.width; ++slice) {
      if (board.has_parts(notice, slice)) return true;
    }
    return false;
  };
  return std::ranges::any_of(ready, is_listing) || std::ranges::any_of(boards, is_offering);
}

}  // namespace halyard::cpu
