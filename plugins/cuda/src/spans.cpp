#include "spans.hpp"

#include <cmath>
#include <utility>

#include "halyard/backend_array.hpp"

namespace halyard::cuda {
namespace {

void provide(const Context& context, Owner<CUevent>& event) {
  if (!event) {
    event = create(context, context.cu.EventCreate, context.cu.EventDestroy, CU_EVENT_DEFAULT);
  }
}

std::int64_t ns_between(const Context& context, CUevent from, CUevent to) {
  float milliseconds = 0;
  context.cu.EventElapsedTime(&milliseconds, from, to);
  return std::llround(double{milliseconds} * 1e6);
}

}  // namespace

std::uint64_t Clock::time_of(const Context& context, Owner<CUevent>& event) {
  const std::scoped_lock lock(mutex_);
  if (known_) known_ns_ += ns_between(context, known_.get(), event.get());
  std::swap(known_, event);
  return known_ns_;
}

void Spans::prepare(const HalyardPlan& plan) {
  timed_.clear();
  if (plan.timed == 0) return;
  if (events_.size() < plan.commands.count) events_.resize(plan.commands.count);
  for (const HalyardCommand& command : abi::Items<HalyardCommand>(plan.commands)) {
    const bool timed = (command.measures & HALYARD_MEASURE_SPANS) != 0;
    if (timed) {
      provide(context_, events_[timed_.size()].start);
      provide(context_, events_[timed_.size()].end);
    }
    timed_.push_back(timed);
  }
}

void Spans::begin_run(CUstream stream) {
  if (timed_.empty()) return;
  provide(context_, began_);
  context_.cu.EventRecord(began_.get(), stream);
}

void Spans::read(Clock& clock, HalyardTimes& times) {
  spans_.clear();
  if (timed_.empty()) return;
  const auto since_run_began = [&](const Owner<CUevent>& event) {
    return static_cast<std::uint64_t>(ns_between(context_, began_.get(), event.get()));
  };
  for (std::uint32_t command = 0; command < timed_.size(); ++command) {
    if (const Events* events = of(command)) {
      spans_.push_back({command, HALYARD_NO_INDEX, since_run_began(events->start),
                        since_run_began(events->end)});
    }
  }
  const std::uint64_t began = clock.time_of(context_, began_);
  for (HalyardTimeSpan& span : spans_) {
    span.start += began;
    span.end += began;
  }
  times.spans = abi::array_of(spans_);
}

}  // namespace halyard::cuda
