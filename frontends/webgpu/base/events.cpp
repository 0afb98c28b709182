#include "base/events.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace halyard::webgpu {
namespace {

using namespace std::chrono_literals;

bool is_spontaneous(const Event& event) {
  return event.mode != WGPUCallbackMode_WaitAnyOnly &&
         event.mode != WGPUCallbackMode_AllowProcessEvents;
}

bool is_due(const Event& event) { return !event.wait || event.wait(0ns); }

}  // namespace

WGPUFuture Events::add(Event event) {
  const bool spontaneous = is_spontaneous(event);
  std::unique_lock lock(mutex_);
  const Pending added{++last_id_, std::make_shared<const Event>(std::move(event))};
  pending_.insert(added);
  const bool is_heard = listeners_ > 0;
  lock.unlock();
  if (spontaneous && !added.second->wait) {
    fire(added, false);
  } else if (!is_heard) {
    fire(added, true);
  }
  return {added.first};
}

void Events::fire(const Pending& pending, bool cancelled) {
  std::unique_lock lock(mutex_);
  if (pending_.erase(pending.first) == 0) return;
  firing_.emplace(pending.first, std::this_thread::get_id());
  lock.unlock();
  pending.second->fire(cancelled);
  lock.lock();
  firing_.erase(pending.first);
  fired_.notify_all();
}

void Events::fire_due(const auto& is_eligible) {
  std::vector<Pending> events;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, event] : pending_) {
      if (is_eligible(*event)) events.emplace_back(id, event);
    }
  }
  // The last is polled first, so work that finishes meanwhile cannot make it overtake the others.
  for (Pending& each : events | std::views::reverse) {
    if (!is_due(*each.second)) each.second = nullptr;
  }
  for (const Pending& each : events) {
    if (each.second) fire(each, false);
  }
}

void Events::process() {
  fire_due([](const Event& event) { return event.mode != WGPUCallbackMode_WaitAnyOnly; });
}

void Events::process_for(const void* device) {
  fire_due([&](const Event& event) { return event.device == device; });
}

void Events::process_spontaneous() { fire_due(is_spontaneous); }

WGPUWaitStatus Events::wait_any(std::span<WGPUFutureWaitInfo> futures, std::uint64_t timeout_ns) {
  using Clock = std::chrono::steady_clock;
  std::vector<Pending> events;
  {
    const std::scoped_lock lock(mutex_);
    for (const WGPUFutureWaitInfo& each : futures) {
      if (each.future.id == 0 || each.future.id > last_id_) return WGPUWaitStatus_Error;
      const auto found = pending_.find(each.future.id);
      events.emplace_back(each.future.id, found != pending_.end() ? found->second : nullptr);
    }
  }
  const auto poll = [&] {
    for (std::size_t index = futures.size(); index-- > 0;) {
      futures[index].completed = !events[index].second || is_due(*events[index].second);
    }
    return futures.empty() || std::ranges::any_of(futures, &WGPUFutureWaitInfo::completed);
  };
  constexpr std::uint64_t kLongest = std::uint64_t{1} << 62;
  const auto deadline = Clock::now() + std::chrono::nanoseconds(std::min(timeout_ns, kLongest));
  // Only one event can be blocked on: the oldest, as a queue's events become due in order. The wait
  // is cut into slices because another thread can abort a mapping, or destroy the device.
  const std::chrono::nanoseconds slice = futures.size() == 1 ? 50ms : 200us;
  while (!poll()) {
    const std::chrono::nanoseconds left = deadline - Clock::now();
    if (left <= 0ns) return WGPUWaitStatus_TimedOut;
    std::ranges::min_element(events, {}, &Pending::first)->second->wait(std::min(left, slice));
  }
  for (std::size_t index = 0; index < futures.size(); ++index) {
    if (futures[index].completed == 0) events[index].second = nullptr;
  }
  std::ranges::sort(events, {}, &Pending::first);
  for (const Pending& each : events) {
    if (each.second) fire(each, false);
  }
  std::unique_lock lock(mutex_);
  fired_.wait(lock, [&] {
    return std::ranges::none_of(futures, [&](const WGPUFutureWaitInfo& it) {
      const auto found = firing_.find(it.future.id);
      return it.completed != 0 && found != firing_.end() &&
             found->second != std::this_thread::get_id();
    });
  });
  return WGPUWaitStatus_Success;
}

void Events::add_listener() {
  const std::scoped_lock lock(mutex_);
  ++listeners_;
}

void Events::remove_listener() {
  std::unique_lock lock(mutex_);
  if (--listeners_ > 0) return;
  const auto cancelled = std::exchange(pending_, {});
  lock.unlock();
  for (const auto& [id, event] : cancelled) event->fire(true);
}

}  // namespace halyard::webgpu
