#include "plan/bindings.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace halyard::plan {
namespace {

bool same(const HalyardDescriptor& a, const HalyardDescriptor& b) {
  return a.binding == b.binding && a.range.resource == b.range.resource &&
         a.range.offset == b.range.offset && a.range.size == b.range.size;
}

/// The set that holds those of a dispatch's ranges whose places are in set `number`.
std::uint32_t set_for_ranges(const Kernel& kernel, std::uint32_t number, HalyardSpan ranges,
                             IndexTable& known, Plan& plan) {
  HalyardSpan added{count(plan.descriptors), 0};
  std::uint64_t hash = kernel.layout;
  for (std::uint32_t index = 0; index < kernel.places.size(); ++index) {
    const HalyardPlace& place = kernel.places[index];
    if (place.binding == kNone || place.set != number) continue;
    const HalyardRange& range = plan.ranges[ranges.first + index];
    plan.descriptors.push_back({place.binding, range});
    hash = mix(mix(mix(hash, range.resource), range.offset), range.size);
    ++added.count;
  }

  const std::uint32_t set = known.intern(hash, count(plan.sets), [&](std::uint32_t other) {
    return plan.sets[other].layout == kernel.layout && plan.sets[other].set == number &&
           std::ranges::equal(slice(plan.descriptors, plan.sets[other].descriptors),
                              slice(plan.descriptors, added), same);
  });
  if (set == plan.sets.size()) {
    plan.sets.push_back(
        {.layout = kernel.layout, .set = number, .group = kNone, .descriptors = added});
  } else {
    plan.descriptors.resize(added.first);
  }
  return set;
}

std::uint32_t set_for_group(const Kernel& kernel, std::uint32_t number, std::uint32_t group,
                            BindingScratch& scratch, Plan& plan) {
  std::uint32_t& set = scratch.sets_by_group[group];
  if (set == kNone) {
    set = count(plan.sets);
    plan.sets.push_back({.layout = kernel.layout, .set = number, .group = group});
  }
  return set;
}

/// What earlier commands have left bound.
struct Bound {
  std::uint32_t layout = kNone;
  std::uint32_t kernel = kNone;
  std::array<std::optional<std::uint32_t>, kMaxSets> sets{};
  HalyardSpan push{};
};

}  // namespace

void plan_bindings(const Work& work, BindingScratch& scratch, Plan& plan) {
  scratch.sets_by_content.clear();
  scratch.sets_by_group.clear();
  scratch.sets_by_group.resize(work.group_count, kNone);

  Bound bound;
  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    HalyardCommand& command = plan.commands[index];
    if (command.kernel == kNone) continue;
    const Kernel& kernel = work.kernels[command.kernel];
    if (kernel.layout != bound.layout) bound = {.layout = kernel.layout};

    if (command.kernel != bound.kernel) {
      command.changes |= HALYARD_CHANGES_KERNEL;
      bound.kernel = command.kernel;
    }
    if (command.push.count > 0 &&
        !std::ranges::equal(slice(work.push, command.push), slice(work.push, bound.push))) {
      command.changes |= HALYARD_CHANGES_PUSH;
      bound.push = command.push;
    }

    std::uint32_t group = work.commands[plan.origins[index]].group;
    command.binds.first = count(plan.binds);
    for (const std::uint32_t number : kernel.sets) {
      const std::uint32_t set =
          group == kNone
              ? set_for_ranges(kernel, number, command.ranges, scratch.sets_by_content, plan)
              : set_for_group(kernel, number, group++, scratch, plan);
      if (bound.sets[number] == set) continue;
      bound.sets[number] = set;
      if (command.binds.count == 0 || plan.sets[plan.bound_sets.back()].set + 1 != number) {
        plan.binds.push_back({.sets = {count(plan.bound_sets)}});
        ++command.binds.count;
      }
      plan.bound_sets.push_back(set);
      ++plan.binds.back().sets.count;
    }
  }
}

}  // namespace halyard::plan
