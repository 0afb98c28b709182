#include "plan/bindings.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "plan/sites.hpp"

namespace halyard::plan {
namespace {

bool same(const HalyardDescriptor& a, const HalyardDescriptor& b) {
  return a.binding == b.binding && same_range(a.range, b.range);
}

std::uint32_t add_set(std::uint32_t layout, std::uint32_t number, std::uint32_t first, Binds& out) {
  out.sets.push_back({.layout = layout,
                      .set = number,
                      .group = kNone,
                      .descriptors = {first, count(out.descriptors) - first}});
  return count(out.sets) - 1;
}

std::uint32_t set_for_group(const Kernel& kernel, std::uint32_t number, std::uint32_t group,
                            BindingScratch& scratch, Binds& out) {
  std::uint32_t& set = scratch.sets_by_group[group];
  if (set == kNone) {
    set = count(out.sets);
    out.sets.push_back({.layout = kernel.layout, .set = number, .group = group});
  }
  return set;
}

}  // namespace

std::uint32_t intern_set(std::uint32_t layout, std::uint32_t number, std::uint32_t first,
                         IndexTable& known, Binds& out) {
  const auto added = std::span(out.descriptors).subspan(first);
  std::uint64_t hash = layout;
  for (const auto& [binding, range] : added) hash = mix(hash + binding, range);
  const std::uint32_t set = known.intern(hash, count(out.sets), [&](std::uint32_t other) {
    return out.sets[other].layout == layout && out.sets[other].set == number &&
           std::ranges::equal(slice(out.descriptors, out.sets[other].descriptors), added, same);
  });
  if (set == out.sets.size()) return add_set(layout, number, first, out);
  out.descriptors.resize(first);
  return set;
}

void append_bind(std::uint32_t set, HalyardSpan& binds, Binds& out) {
  if (binds.count == 0) binds.first = count(out.binds);
  if (binds.count == 0 || out.sets[out.bound_sets.back()].set + 1 != out.sets[set].set) {
    out.binds.push_back({.sets = {count(out.bound_sets)}, .offsets = {count(out.offsets)}});
    ++binds.count;
  }
  out.bound_sets.push_back(set);
  ++out.binds.back().sets.count;
}

void append_offsets(std::span<const std::uint32_t> offsets, Binds& out) {
  out.offsets.insert(out.offsets.end(), offsets.begin(), offsets.end());
  out.binds.back().offsets.count += static_cast<std::uint32_t>(offsets.size());
}

void bind_each_dispatch(const Work& work, bool deduplicate, BindingScratch& scratch, Plan& plan) {
  Binds& out = plan.bindings;
  out.clear();
  scratch.sets_by_content.clear();
  scratch.sets_by_group.clear();
  scratch.sets_by_group.resize(work.group_count, kNone);

  const auto set_for_ranges = [&](const Kernel& kernel, std::uint32_t number,
                                  const HalyardCommand& command) {
    const std::uint32_t first = count(out.descriptors);
    for_each_binding(kernel, command, plan, [&](auto, const auto& place, const auto& range) {
      if (place.set != number) return;
      const bool dynamic = (place.flags & HALYARD_PLACE_DYNAMIC) != 0;
      out.descriptors.push_back({place.binding, dynamic ? base_of(range) : range});
      if (dynamic) scratch.offsets[place.binding] = dynamic_offset_of(range);
    });
    return deduplicate ? intern_set(kernel.layout, number, first, scratch.sets_by_content, out)
                       : add_set(kernel.layout, number, first, out);
  };

  const std::span<const Kernel> kernels = kernels_of(work, plan);
  std::uint32_t layout = kNone;
  std::array<std::optional<std::uint32_t>, kMaxSets> bound{};
  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    HalyardCommand& command = plan.commands[index];
    if (unbinds(command.kind)) layout = kNone;
    if (command.kernel == kNone) continue;
    const Kernel& kernel = kernels[command.kernel];
    if (std::exchange(layout, kernel.layout) != kernel.layout) bound = {};

    // A group was written for the layout that the kernel came with.
    std::uint32_t group =
        layout < work.layout_count ? work.commands[plan.origins[index]].group : kNone;
    command.binds = {};
    for (const std::uint32_t number : kernel.sets) {
      const bool dynamic = kernel.offsets > 0 && number == kernel.sets.back();
      if (dynamic) scratch.offsets.assign(kernel.offsets, 0);
      const std::uint32_t set = group == kNone
                                    ? set_for_ranges(kernel, number, command)
                                    : set_for_group(kernel, number, group++, scratch, out);
      // Only this set has offsets, so those that it was last bound with are the last of all.
      if (std::exchange(bound[number], set) == set &&
          (!dynamic ||
           std::ranges::equal(scratch.offsets, std::span(out.offsets).last(kernel.offsets)))) {
        continue;
      }
      append_bind(set, command.binds, out);
      if (dynamic) append_offsets(scratch.offsets, out);
    }
  }
}

void mark_changes(const Work& work, Plan& plan) {
  const std::span<const Kernel> kernels = kernels_of(work, plan);
  std::uint32_t kernel = kNone;
  HalyardSpan push{};
  for (HalyardCommand& command : plan.commands) {
    if (unbinds(command.kind)) {
      kernel = kNone;
      push = {};
    }
    if (command.kernel == kNone) continue;
    if (command.kernel != kernel) {
      if (kernel != kNone && kernels[kernel].layout != kernels[command.kernel].layout) push = {};
      command.changes |= HALYARD_CHANGES_KERNEL;
      kernel = command.kernel;
    }
    // A kernel that takes fewer bytes is content with the start of what is there.
    const HalyardSpan start{push.first, std::min(push.count, command.push.count)};
    if (!std::ranges::equal(slice(plan.push, command.push), slice(plan.push, start))) {
      command.changes |= HALYARD_CHANGES_PUSH;
      push = command.push;
    }
  }
}

}  // namespace halyard::plan
