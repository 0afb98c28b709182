#include "runtime/device/queues.hpp"

#include <algorithm>
#include <thread>

#include "runtime/handles/failure.hpp"

namespace halyard::detail {

static_assert(HALYARD_QUEUE_COUNT == 2, "each queue has one other to wait for");

namespace {

using Clock = std::chrono::steady_clock;

/// Between two calls of DeviceDesc::while_waiting.
constexpr std::chrono::nanoseconds kWaitSlice = std::chrono::milliseconds(50);

std::chrono::nanoseconds time_left(std::chrono::nanoseconds timeout, Clock::time_point start) {
  if (timeout == kForever) return timeout;
  const std::chrono::nanoseconds spent = Clock::now() - start;
  return std::max(timeout, spent) - spent;
}

bool reaches_by_address(const plan::Footprint& footprint, const Claim& claim) {
  return footprint.has_everything() && claim.addressed != nullptr && *claim.addressed;
}

bool touches(plan::Footprint& footprint, const Claim& claim) {
  return reaches_by_address(footprint, claim) || footprint.conflicts(claim.extent, claim.access);
}

}  // namespace

Queues::~Queues() { drain(); }

Result<HalyardPoint> Queues::submit(std::uint32_t queue,
                                    std::span<HalyardRecording* const> recordings,
                                    const Footprints& footprints) {
  QueueState& state = queues_[queue];
  if (prints_.is_filling()) HALYARD_TRY(wait(last_submitted(HALYARD_QUEUE_MAIN)));
  deliver_prints();
  std::unique_lock turn = take_turn(queue);
  std::unique_lock lock(mutex_);
  HALYARD_TRY(refresh());
  while (state.unfinished.full()) {
    lock.unlock();
    turn.unlock();
    HALYARD_TRY(wait_for_room(queue));
    turn.lock();
    lock.lock();
  }
  if (!claims_.empty()) wait_for_brief_claims(footprints, lock);

  HalyardPoint awaited{1 - queue, state.awaited};
  for (const auto& footprint : footprints) {
    if (!footprint) continue;
    HALYARD_TRY(check_claims(*footprint));
    awaited.value = last_conflict(awaited.queue, awaited.value, [&](plan::Footprint& other) {
      return other.conflicts(*footprint);
    });
  }

  const HalyardSubmitDesc desc{
      .struct_size = sizeof(HalyardSubmitDesc),
      .signal = {queue, state.submitted + 1},
      .recordings = abi::array_of(recordings),
      .waits = abi::array_of(std::span(&awaited, awaited.value > state.awaited ? 1 : 0))};
  HALYARD_TRY(watch(backend_.call(&HalyardBackend::submit, &desc)));
  state.submitted = desc.signal.value;
  state.awaited = awaited.value;
  state.unfinished.push({desc.signal.value, footprints});
  lock.unlock();
  turn.unlock();
  try_to_destroy_due();
  return desc.signal;
}

Result<> Queues::wait_for_room(std::uint32_t queue) {
  const std::uint64_t next = queues_[queue].submitted + 1;
  return wait({queue, next > kMaxUnfinished ? next - kMaxUnfinished : 0});
}

Result<bool> Queues::poll(HalyardPoint point) {
  HALYARD_TRY(check_alive());
  if (!known_finished(point)) {
    std::unique_lock lock(mutex_);
    HALYARD_TRY(refresh());
    lock.unlock();
    try_to_destroy_due();
  }
  const bool finished = known_finished(point);
  deliver_prints();
  return finished;
}

Result<bool> Queues::poll_all(const Values& values) {
  for (std::uint32_t queue = 0; queue < values.size(); ++queue) {
    HALYARD_TRY(poll({queue, values[queue]}));
  }
  return all_known_finished(values);
}

void Queues::deliver_prints() {
  if (prints_.used() == 0) return;
  std::unique_lock lock(mutex_);
  const PrintLog::Taken taken = prints_.take(queues_[HALYARD_QUEUE_MAIN].unfinished.empty());
  lock.unlock();
  prints_.deliver(taken);
}

Result<> Queues::wait(HalyardPoint point, std::chrono::nanoseconds timeout) {
  HALYARD_TRY(check_alive());
  if (!known_finished(point)) {
    const HostZone zone(logs_, ZoneKind::wait, "wait");
    HALYARD_TRY(wait_on_backend(point, timeout));
    std::unique_lock lock(mutex_);
    finish(point);
    lock.unlock();
    try_to_destroy_due();
  }
  deliver_prints();
  return {};
}

Result<> Queues::wait_on_backend(HalyardPoint point, std::chrono::nanoseconds timeout) {
  // It outlasts this wait, as one call may be a long series of short waits.
  thread_local Clock::time_point next_call;
  const Clock::time_point start = Clock::now();
  for (;;) {
    if (while_waiting_ && Clock::now() >= next_call) {
      HALYARD_TRY(while_waiting_());
      HALYARD_TRY(check_alive());  // It may have forked.
      next_call = Clock::now() + kWaitSlice;
    }
    const std::chrono::nanoseconds left = time_left(timeout, start);
    const std::chrono::nanoseconds slice = while_waiting_ ? std::min(left, kWaitSlice) : left;
    const std::uint64_t nanoseconds = slice == kForever ? UINT64_MAX : slice.count();
    Result<> waited = watch(backend_.call(&HalyardBackend::wait, point, nanoseconds));
    if (waited || waited.error().code != ErrorCode::timeout) return waited;
    if (slice == left) {
      const std::uint64_t allowed = std::max<std::int64_t>(timeout.count(), 0);
      return fail(ErrorCode::timeout, {"the work did not finish within ", allowed, " ns"});
    }
  }
}

Result<> Queues::wait_all(const Values& values, std::chrono::nanoseconds timeout) {
  const Clock::time_point start = Clock::now();
  HALYARD_TRY(wait({0, values[0]}, timeout));
  return wait({1, values[1]}, time_left(timeout, start));
}

Result<> Queues::wait_idle() {
  HALYARD_TRY(wait_all(submitted()));
  collect();
  return {};
}

Result<std::unique_lock<std::timed_mutex>> Queues::lock_patiently(std::timed_mutex& mutex) const {
  if (!while_waiting_) return std::unique_lock(mutex);
  std::unique_lock lock(mutex, std::try_to_lock);
  // The system clock, as ThreadSanitizer does not see a lock that is timed by the steady one.
  while (!lock && !lock.try_lock_until(std::chrono::system_clock::now() + kWaitSlice)) {
    HALYARD_TRY(while_waiting_());
  }
  return lock;
}

Queues::Values Queues::users_of(const Claim& claim) {
  const auto uses = [&](plan::Footprint& footprint) { return touches(footprint, claim); };
  return {last_conflict(0, 0, uses), last_conflict(1, 0, uses)};
}

Result<> Queues::claim(const Claim& claim, std::chrono::nanoseconds timeout) {
  const Clock::time_point start = Clock::now();
  for (std::chrono::nanoseconds left = timeout;; left = time_left(timeout, start)) {
    HALYARD_TRY(check_alive());
    std::unique_lock lock(mutex_);
    const Values users = users_of(claim);
    if (users == Values{}) {
      claims_.push_back(&claim);
      return {};
    }
    lock.unlock();
    HALYARD_TRY(wait_all(users, left));
  }
}

Result<bool> Queues::try_claim(const Claim& claim) {
  HALYARD_TRY(check_alive());
  std::unique_lock lock(mutex_);
  if (const Values users = users_of(claim); users != Values{}) {
    lock.unlock();
    HALYARD_TRY(wait_all(users));
    lock.lock();
    if (users_of(claim) != Values{}) return false;
  }
  if (held_up_ > 0) return false;
  claims_.push_back(&claim);
  return true;
}

void Queues::wait_for_brief_claims(const Footprints& footprints,
                                   std::unique_lock<std::mutex>& lock) {
  const auto is_in_the_way = [&](const Claim* claim) {
    return claim->is_brief && std::ranges::any_of(footprints, [&](const auto& footprint) {
             return footprint && touches(*footprint, *claim);
           });
  };
  ++held_up_;
  claim_released_.wait(lock, [&] { return std::ranges::none_of(claims_, is_in_the_way); });
  --held_up_;
}

Queues::Values Queues::reserve(const Claim& claim) {
  const std::scoped_lock lock(mutex_);
  const Values users = users_of(claim);
  claims_.push_back(&claim);
  return users;
}

void Queues::release(const Claim& claim) {
  if (is_inherited()) return;
  const std::scoped_lock lock(mutex_);
  std::erase(claims_, &claim);
  if (held_up_ > 0) claim_released_.notify_all();
}

Result<> Queues::check_unclaimed(plan::Footprint& footprint) {
  const std::scoped_lock lock(mutex_);
  return check_claims(footprint);
}

Result<> Queues::check_claims(plan::Footprint& footprint) const {
  for (const Claim* claim : claims_) {
    if (claim->is_brief || !touches(footprint, *claim)) continue;
    if (claim->addressed == nullptr) {
      return fail(ErrorCode::in_use,
                  {Name{"texture", claim->label}, " is the application's; name it on entering"});
    }
    if (reaches_by_address(footprint, *claim)) {
      return fail(ErrorCode::in_use,
                  {Name{"buffer", claim->label}, " is mapped, and a kernel could reach it by its ",
                   "address; drop the Mapping, or list what the kernel touches"});
    }
    return fail(ErrorCode::in_use,
                {"bytes ", claim->extent.begin, " to ", claim->extent.end, " of ",
                 Name{"buffer", claim->label},
                 " are mapped; drop the Mapping before submitting work that uses them"});
  }
  return {};
}

void Queues::retire(std::uint32_t object_type, void* object) noexcept {
  if (is_inherited()) return;
  try {
    const Values after = submitted();
    if (!is_due(after)) look();
    const std::scoped_lock lock(retired_mutex_);
    const bool due = is_due(after);
    destroy_due();
    if (!due || !retired_.empty()) {
      retired_.push_back({after, object_type, object});
      return;
    }
  } catch (const std::bad_alloc&) {
    drain();
  }
  backend_.table().destroy(backend_.handle(), object_type, object);
}

bool Queues::collect() {
  const std::scoped_lock lock(retired_mutex_);
  if (!retired_.empty()) look();
  destroy_due();
  return !retired_.empty();
}

void Queues::look() {
  const std::scoped_lock lock(mutex_);
  (void)refresh();  // A lost device shows in the next call that can fail.
}

void Queues::destroy_due() {
  while (!retired_.empty() && is_due(retired_.front().after)) {
    backend_.table().destroy(backend_.handle(), retired_.front().type, retired_.front().object);
    retired_.pop_front();
  }
}

void Queues::try_to_destroy_due() {
  if (const std::unique_lock lock(retired_mutex_, std::try_to_lock); lock) destroy_due();
}

Result<> Queues::check_not_inherited() const noexcept {
  if (!is_inherited()) return {};
  return fail(ErrorCode::device_lost,
              {"the device was opened before fork, and only the parent process can use it; start "
               "processes with spawn, or fork before opening a device"});
}

Result<> Queues::check_alive() const noexcept {
  if (is_inherited()) return check_not_inherited();
  if (abandoned_) return fail(ErrorCode::device_lost, {"the device has been shut down at exit"});
  if (lost_) return fail(ErrorCode::device_lost, {"the device has been lost: ", cause_.data()});
  return {};
}

Result<> Queues::watch(Result<> result) noexcept {
  if (!result && result.error().code == ErrorCode::device_lost) lose(result.error().message);
  return result;
}

void Queues::lose(std::string_view cause) noexcept {
  std::call_once(losing_, [&] { cause.copy(cause_.data(), cause_.size() - 1); });
  lost_ = true;
}

Result<> Queues::refresh() {
  HALYARD_TRY(check_alive());
  for (std::uint32_t queue = 0; queue < queues_.size(); ++queue) {
    if (queues_[queue].unfinished.empty()) continue;
    std::uint64_t value = 0;
    HALYARD_TRY(watch(backend_.call(&HalyardBackend::poll, queue, &value)));
    finish({queue, value});
  }
  return {};
}

void Queues::finish(HalyardPoint point) {
  QueueState& state = queues_[point.queue];
  while (!state.unfinished.empty() && state.unfinished.front().value <= point.value) {
    const std::uint64_t value = state.unfinished.front().value;
    state.unfinished.pop();
    state.finished = value;  // Only now may the submitter reuse its footprints.
  }
}

Queues::Values Queues::submitted() const { return {queues_[0].submitted, queues_[1].submitted}; }

bool Queues::is_due(const Values& values) const {
  return !abandoned_ && all_known_finished(values);
}

/// The last unfinished submission later than `after` that has a hazard, or else `after`.
template <class Conflicts>
std::uint64_t Queues::last_conflict(std::uint32_t queue, std::uint64_t after, Conflicts conflicts) {
  auto& unfinished = queues_[queue].unfinished;
  for (std::size_t count = unfinished.size(); count > 0; --count) {
    const Submission& submission = unfinished[count - 1];
    if (submission.value <= after) break;
    for (const auto& footprint : submission.footprints) {
      if (footprint && conflicts(*footprint)) return submission.value;
    }
  }
  return after;
}

void Queues::drain() noexcept {
  if (is_inherited() || abandoned_) return;
  for (std::uint32_t queue = 0; queue < queues_.size(); ++queue) {
    const HalyardPoint last = last_submitted(queue);
    // Even a wait can run out of memory, and the work is then still running.
    while (!known_finished(last)) {
      HalyardError error{};
      const HalyardStatus status =
          backend_.table().wait(backend_.handle(), last, UINT64_MAX, &error);
      if (status == HALYARD_DEVICE_LOST) lose({error.message, std::ranges::find(error.message, 0)});
      if (status != HALYARD_OUT_OF_MEMORY) break;
      std::this_thread::yield();
    }
    const std::scoped_lock lock(mutex_);
    finish(last);
  }
  const std::scoped_lock lock(retired_mutex_);
  destroy_due();
}

}  // namespace halyard::detail
