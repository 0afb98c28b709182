#include "backends/cpu/spans.hpp"

#include <new>
#include <utility>

#include "halyard/backend_array.hpp"
#include "halyard/os/clock.hpp"

namespace halyard::cpu {
namespace {

/// A pause this short, between two ranges of one command's groups, is only the claim of the second.
constexpr std::uint64_t kUnbrokenNs = 2'000;

std::uint64_t now_ticks() { return static_cast<std::uint64_t>(os::now_ns()); }

}  // namespace

void Spans::clear() {
  for (Lane& lane : lanes_) {
    lane.spans.clear();
    lane.incomplete = false;
  }
}

void Spans::call(const Task& task, Groups groups, std::uint32_t worker, void* scratch) {
  std::uint64_t start = now_ticks();
  if (task.step_commands.empty()) {
    task.function(&task.dispatch, groups.first, groups.end, scratch);
    note({task.timed_command, worker, start, now_ticks()});
    return;
  }
  // One reading of the clock ends a step and starts the next.
  const auto* step = static_cast<const Step*>(task.dispatch.push);
  for (const std::uint32_t command : task.step_commands) {
    step->function(&step->dispatch, 0, 1, scratch);
    const std::uint64_t end = now_ticks();
    note({command, worker, std::exchange(start, end), end});
    ++step;
  }
}

void Spans::note(const HalyardTimeSpan& span) noexcept {
  Lane& lane = lanes_[span.worker];
  if (!lane.spans.empty()) {
    HalyardTimeSpan& last = lane.spans.back();
    if (last.command == span.command && span.start - last.end < kUnbrokenNs) {
      last.end = span.end;
      return;
    }
  }
  try {
    lane.spans.push_back(span);
  } catch (const std::bad_alloc&) {
    lane.incomplete = true;
  }
}

void Spans::read(HalyardTimes& times) {
  all_.clear();
  for (const Lane& lane : lanes_) {
    if (lane.incomplete) throw std::bad_alloc();
    all_.insert(all_.end(), lane.spans.begin(), lane.spans.end());
  }
  times.spans = abi::array_of(all_);
}

}  // namespace halyard::cpu
