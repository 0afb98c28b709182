#include "plan/bindings.hpp"

#include <algorithm>

namespace halyard::plan {
namespace {

bool same(const HalyardDescriptor& a, const HalyardDescriptor& b) {
  return a.binding == b.binding && a.range.resource == b.range.resource &&
         a.range.offset == b.range.offset && a.range.size == b.range.size;
}

/// The set that holds a dispatch's ranges, or kNone if its kernel uses no binding.
std::uint32_t set_for_ranges(const Kernel& kernel, HalyardSpan ranges, IndexTable& known,
                             Plan& plan) {
  HalyardSpan added{count(plan.descriptors), 0};
  std::uint64_t hash = kernel.layout;
  for (std::uint32_t index = 0; index < kernel.places.size(); ++index) {
    const HalyardPlace& place = kernel.places[index];
    if (place.binding == kNone) continue;
    const HalyardRange& range = plan.ranges[ranges.first + index];
    plan.descriptors.push_back({place.binding, place.kind, range});
    hash = mix(mix(mix(hash, range.resource), range.offset), range.size);
    ++added.count;
  }
  if (added.count == 0) return kNone;

  const std::uint32_t set = known.intern(hash, count(plan.sets), [&](std::uint32_t other) {
    return plan.sets[other].layout == kernel.layout &&
           std::ranges::equal(slice(plan.descriptors, plan.sets[other].descriptors),
                              slice(plan.descriptors, added), same);
  });
  if (set == plan.sets.size()) {
    plan.sets.push_back({.layout = kernel.layout, .group = kNone, .descriptors = added});
  } else {
    plan.descriptors.resize(added.first);
  }
  return set;
}

std::uint32_t set_for_group(const Kernel& kernel, std::uint32_t group, BindingScratch& scratch,
                            Plan& plan) {
  std::uint32_t& set = scratch.sets_by_group[group];
  if (set == kNone) {
    set = count(plan.sets);
    plan.sets.push_back({.layout = kernel.layout, .group = group});
  }
  return set;
}

/// What earlier commands have left bound.
struct Bound {
  std::uint32_t layout = kNone;
  std::uint32_t kernel = kNone;
  std::uint32_t set = kNone;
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
    const std::uint32_t group = work.commands[plan.origins[index]].group;
    const std::uint32_t set =
        group == kNone ? set_for_ranges(kernel, command.ranges, scratch.sets_by_content, plan)
                       : set_for_group(kernel, group, scratch, plan);
    if (set != kNone && set != bound.set) {
      command.binds = {count(plan.binds), 1};
      plan.binds.push_back(set);
      bound.set = set;
    }
  }
}

}  // namespace halyard::plan
