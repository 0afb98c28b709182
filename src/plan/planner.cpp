#include "plan/planner.hpp"

#include <algorithm>

#include "plan/changes.hpp"
#include "plan/layout_choice.hpp"
#include "plan/levels.hpp"
#include "plan/parts.hpp"
#include "plan/patches.hpp"

namespace halyard::plan {
namespace {

/// Unlike assignment, this grows the destination geometrically.
template <class T>
void copy(const std::vector<T>& from, std::vector<T>& to) {
  to.resize(from.size());
  std::copy_n(from.data(), from.size(), to.data());  // Unlike ranges::copy, a memmove in g++ 12.
}

void move_ranges_home(const Placement& placement, Plan& plan) {
  if (placement.heap_sizes.empty()) return;
  for (HalyardRange& range : plan.ranges) {
    if (range.resource == kNone) continue;
    const Placement::Home& home = placement.homes[range.resource];
    range.resource = home.resource;
    range.offset += home.offset;
  }
}

}  // namespace

void make_plan(const Work& work, const Options& options, Scratch& scratch, Plan& plan) {
  schedule(work, options.reorder, scratch.scheduling, scratch.schedule, options.transient_budget);
  const std::uint32_t level_count = scratch.schedule.level_count;
  scratch.levels.sort(
      count(work.commands), level_count,
      [&](std::uint32_t command) { return scratch.schedule.levels[command]; },
      [&](std::uint32_t command) { return work.after(command); });
  if (options.reorder && options.sets) {
    order_levels(work, level_count, scratch.ordering, scratch.levels);
  }
  lay_out_levels(work, level_count, scratch.levels, plan);

  place_transients(work, scratch.schedule, options.heaps, scratch.transients, scratch.placement);
  copy(scratch.placement.heap_sizes, plan.heap_sizes);
  copy(work.ranges, plan.ranges);
  move_ranges_home(scratch.placement, plan);

  Graphics::for_each_array([](const auto& from, auto& to) { copy(from, to); }, work.graphics,
                           plan.graphics);
  copy(scratch.placement.texture_homes, plan.texture_homes);
  find_transitions(work, scratch.placement, scratch.transitions, plan);

  copy(work.labels.text, plan.labels.text);
  copy(work.labels.scopes, plan.labels.scopes);
  plan.timed = false;
  copy(work.push, plan.push);
  cut_for_threads(work, options.threads, plan);
  plan.remap.reset();
  plan.bindings.clear();
  if (options.sets) choose_layouts(work, options, scratch.bindings, plan);
  if (options.sets || !work.graphics.draws.empty()) mark_changes(work, plan);

  plan.dependencies.clear();
  if (options.dependencies) find_dependencies(work, scratch.placement, scratch.dependencies, plan);
  find_patches(work, plan);
}

}  // namespace halyard::plan
