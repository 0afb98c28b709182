#include "runtime/device/counters.hpp"

#include <array>
#include <cstdint>

namespace halyard::detail {
namespace {

struct CounterRow {
  std::uint64_t Counters::* counter;
  std::uint64_t HalyardCounters::* from_backend = nullptr;
  bool counts_commands = false;
};

constexpr std::array<CounterRow, 24> kCounters{{
    {&Counters::dispatches, &HalyardCounters::dispatches, true},
    {&Counters::draws, &HalyardCounters::draws, true},
    {&Counters::passes, &HalyardCounters::passes, true},
    {&Counters::copies, &HalyardCounters::copies, true},
    {&Counters::fills, &HalyardCounters::fills, true},
    {&Counters::barriers, &HalyardCounters::barriers, true},
    {&Counters::pipeline_binds, &HalyardCounters::pipeline_binds, true},
    {&Counters::set_binds, &HalyardCounters::set_binds, true},
    {&Counters::push_updates, &HalyardCounters::push_updates, true},
    {&Counters::state_updates, &HalyardCounters::state_updates, true},
    {&Counters::transitions, &HalyardCounters::transitions, true},
    {&Counters::submissions},
    {&Counters::recordings},
    {&Counters::rebinds},
    {&Counters::pipeline_layouts},
    {&Counters::native_pipelines},
    {&Counters::descriptor_sets, &HalyardCounters::descriptor_sets},
    {&Counters::descriptor_writes, &HalyardCounters::descriptor_writes},
    {&Counters::allocations, &HalyardCounters::allocations},
    {&Counters::transient_bytes},
    {&Counters::planning_nanoseconds},
    {&Counters::recording_nanoseconds},
    {&Counters::shader_modules},
    {&Counters::cache_bytes_loaded},
}};
static_assert(sizeof(Counters) == kCounters.size() * sizeof(std::uint64_t));

}  // namespace

Counters& operator+=(Counters& total, const Counters& more) {
  for (const CounterRow& row : kCounters) total.*row.counter += more.*row.counter;
  return total;
}

Counters counters_of(const HalyardCounters& made) {
  Counters counters;
  for (const CounterRow& row : kCounters) {
    if (row.from_backend != nullptr) counters.*row.counter = made.*row.from_backend;
  }
  return counters;
}

Counters with_commands_of(const Counters& recording, Counters totals) {
  for (const CounterRow& row : kCounters) {
    if (row.counts_commands) totals.*row.counter = recording.*row.counter;
  }
  return totals;
}

}  // namespace halyard::detail
