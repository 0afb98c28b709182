// The fake backend as a test sees it. The runtime's side is in fake_calls.cpp.
#include "runtime/fake_backend.hpp"

#include <algorithm>
#include <utility>

namespace halyard::test {

bool FakeBackend::is_reached(HalyardPoint point) const {
  return timelines_.at(point.queue).reached >= point.value;
}

void FakeBackend::run_oldest(Timeline& timeline) {
  const Submission& submission = timeline.pending.front();
  for (const auto& recording : submission.recordings) {
    execute(*recording, dice_);
    clock.time(*recording);
  }
  for (const auto& object : submission.uses) --object->pending_uses;
  timeline.pending.pop_front();
  ++timeline.reached;
  changed_.notify_all();
}

void FakeBackend::run_until(HalyardPoint point) {
  Timeline& timeline = timelines_.at(point.queue);
  while (!is_reached(point) && !timeline.pending.empty()) {
    for (const HalyardPoint& wait : timeline.pending.front().waits) run_until(wait);
    run_oldest(timeline);
  }
}

bool FakeBackend::step(Queue queue) {
  const std::scoped_lock lock(mutex_);
  Timeline& timeline = timelines_.at(std::to_underlying(queue));
  const bool ready = !timeline.pending.empty() &&
                     std::ranges::all_of(timeline.pending.front().waits,
                                         [&](HalyardPoint wait) { return is_reached(wait); });
  if (ready) run_oldest(timeline);
  return ready;
}

void FakeBackend::drain(Queue queue) {
  while (step(queue)) {
  }
}

std::size_t FakeBackend::pending(Queue queue) {
  const std::scoped_lock lock(mutex_);
  return timelines_.at(std::to_underlying(queue)).pending.size();
}

void FakeBackend::hold() {
  const std::scoped_lock lock(mutex_);
  held_ = true;
}

void FakeBackend::release() {
  const std::scoped_lock lock(mutex_);
  held_ = false;
  changed_.notify_all();
}

void FakeBackend::await_blocked_thread() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return blocked_ > 0; });
}

void FakeBackend::lose_device() {
  const std::scoped_lock lock(mutex_);
  lost_ = true;
  for (Timeline& timeline : timelines_) timeline.pending.clear();
  for (const auto& [handle, object] : objects_) object->pending_uses = 0;
  changed_.notify_all();
}

void FakeBackend::fail(std::string_view call, HalyardStatus status, std::uint32_t skip) {
  const std::scoped_lock lock(mutex_);
  failure_ = {call, status, skip};
}

bool FakeBackend::take_failure() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(failure_, {}).status == HALYARD_OK;
}

void FakeBackend::before(std::string_view call, std::function<void()> action) {
  const std::scoped_lock lock(mutex_);
  hooks_[call] = std::move(action);
}

std::vector<std::string_view> FakeBackend::take_calls() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(calls_, {});
}

std::size_t FakeBackend::live(std::uint32_t object_type) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(objects_, object_type,
                            [](const auto& entry) { return entry.second->type; });
}

std::uint64_t FakeBackend::bytes(std::uint32_t intent) {
  const std::scoped_lock lock(mutex_);
  return bytes_.at(intent);
}

std::uint64_t FakeBackend::peak_bytes(std::uint32_t intent) {
  const std::scoped_lock lock(mutex_);
  return peak_bytes_.at(intent);
}

}  // namespace halyard::test
