#include "runtime/device/callbacks.hpp"

namespace halyard::detail {

void Callbacks::add(const Queues::Values& after, OnDone callback) {
  // Made first, as a callback must not be destroyed under the lock if memory runs out.
  std::list<Waiting> added;
  added.push_back({after, std::move(callback)});
  const std::scoped_lock lock(mutex_);
  pending_.splice(pending_.end(), added);
}

std::size_t Callbacks::deliver() {
  const Result<> alive = queues_.check_alive();
  if (!alive) report_loss(LossReason::failed, alive.error().message);

  std::unique_lock lock(mutex_);
  // From the last, so that work which finishes meanwhile cannot put a later one ahead.
  auto place = due_.end();
  for (auto next = pending_.end(); next != pending_.begin();) {
    const auto it = std::prev(next);
    if (alive && !queues_.all_known_finished(it->after)) {
      next = it;
    } else {
      due_.splice(place, pending_, it);
      place = it;
    }
  }
  // A callback may have forked, and then the rest are the parent's to run.
  while (!due_.empty() && !queues_.is_inherited()) {
    std::list<Waiting> taken;
    taken.splice(taken.end(), due_, due_.begin());
    lock.unlock();
    taken.front().callback(queues_.check_alive());
    taken.clear();
    lock.lock();
  }
  return pending_.size();
}

void Callbacks::close() noexcept {
  if (pending_.empty() && !on_lost_) return;
  queues_.drain();
  deliver();
  report_loss(LossReason::closed, "the device has been closed");
}

void Callbacks::report_loss(LossReason reason, std::string_view message) {
  std::unique_lock lock(mutex_);
  const OnLost on_lost = std::exchange(on_lost_, nullptr);
  lock.unlock();
  if (on_lost) on_lost(reason, message);
}

}  // namespace halyard::detail
