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

/// Follows what is bound from one command to the next.
class Binder {
 public:
  Binder(bool deduplicate, BindingScratch& scratch, Plan& plan)
      : deduplicate_(deduplicate), scratch_(scratch), plan_(plan), out_(plan.bindings) {}

  void unbind() { layout_ = kNone; }

  /// `group` is as in Command.
  void bind(const Kernel& kernel, std::uint32_t group, HalyardCommand& command) {
    if (std::exchange(layout_, kernel.layout) != kernel.layout) {
      bound_ = {};
      last_kernel_ = nullptr;
    }
    command.binds = {};
    if (group != kNone || !keep_sets(kernel, command)) bind_sets(kernel, group, command);
    last_kernel_ = deduplicate_ && group == kNone ? &kernel : nullptr;
    last_ranges_ = command.ranges.first;
  }

 private:
  /// Serves a command that differs from the last in dynamic offsets at most, as most draws do,
  /// without looking for its sets. False for any other.
  bool keep_sets(const Kernel& kernel, HalyardCommand& command) {
    if (last_kernel_ == nullptr || last_kernel_->places.data() != kernel.places.data() ||
        last_kernel_->places.size() != kernel.places.size()) {
      return false;
    }
    const HalyardRange* range = plan_.ranges.data() + command.ranges.first;
    const HalyardRange* last = plan_.ranges.data() + last_ranges_;
    bool moved = false;
    for (const HalyardPlace& place : kernel.places) {
      if (!same_range(*range, *last) && place.binding != kNone) {
        if (!is_dynamic(place) || !same_range(base_of(*range), base_of(*last))) return false;
        scratch_.offsets[place.binding] = dynamic_offset_of(*range);
        moved = true;
      }
      ++range;
      ++last;
    }
    if (!moved) return true;
    command.binds = {count(out_.binds), 1};
    out_.binds.emplace_back(HalyardSpan{dynamic_set_, 1},
                            HalyardSpan{count(out_.offsets), kernel.offsets});
    for (const std::uint32_t& offset : scratch_.offsets) out_.offsets.emplace_back(offset);
    return true;
  }

  [[gnu::noinline]] void bind_sets(const Kernel& kernel, std::uint32_t group,
                                   HalyardCommand& command) {
    for (const std::uint32_t number : kernel.sets) {
      const bool dynamic = kernel.offsets > 0 && number == kernel.sets.back();
      if (dynamic) scratch_.offsets.assign(kernel.offsets, 0);
      const std::uint32_t set = group == kNone ? set_for_ranges(kernel, number, command)
                                               : set_for_group(kernel, number, group++);
      // Only this set has offsets, so those that it was last bound with are the last of all.
      if (std::exchange(bound_[number], set) == set &&
          (!dynamic ||
           std::ranges::equal(scratch_.offsets, std::span(out_.offsets).last(kernel.offsets)))) {
        continue;
      }
      append_bind(set, command.binds, out_);
      if (!dynamic) continue;
      append_offsets(scratch_.offsets, out_);
      dynamic_set_ = count(out_.bound_sets) - 1;
    }
  }

  std::uint32_t set_for_ranges(const Kernel& kernel, std::uint32_t number,
                               const HalyardCommand& command) {
    const std::uint32_t first = count(out_.descriptors);
    for_each_binding(kernel, command, plan_, [&](auto, const auto& place, const auto& range) {
      if (place.set != number) return;
      out_.descriptors.push_back({place.binding, is_dynamic(place) ? base_of(range) : range});
      if (is_dynamic(place)) scratch_.offsets[place.binding] = dynamic_offset_of(range);
    });
    return deduplicate_ ? intern_set(kernel.layout, number, first, scratch_.sets_by_content, out_)
                        : add_set(kernel.layout, number, first, out_);
  }

  std::uint32_t set_for_group(const Kernel& kernel, std::uint32_t number, std::uint32_t group) {
    std::uint32_t& set = scratch_.sets_by_group[group];
    if (set == kNone) {
      set = count(out_.sets);
      out_.sets.push_back({.layout = kernel.layout, .set = number, .group = group});
    }
    return set;
  }

  static bool is_dynamic(const HalyardPlace& place) {
    return (place.flags & HALYARD_PLACE_DYNAMIC) != 0;
  }

  bool deduplicate_;
  BindingScratch& scratch_;
  const Plan& plan_;
  Binds& out_;
  std::uint32_t layout_ = kNone;
  std::array<std::optional<std::uint32_t>, kMaxSets> bound_{};
  std::uint32_t dynamic_set_ = 0;  ///< Where `bound_sets` has the one that is bound.
  // Of the last command, if the next may keep its sets.
  const Kernel* last_kernel_ = nullptr;
  std::uint32_t last_ranges_ = 0;
};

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
  plan.bindings.clear();
  scratch.sets_by_content.clear();
  scratch.sets_by_group.clear();
  scratch.sets_by_group.resize(work.group_count, kNone);

  const std::span<const Kernel> kernels = kernels_of(work, plan);
  Binder binder(deduplicate, scratch, plan);
  const std::uint32_t* origin = plan.origins.data();
  for (HalyardCommand& command : plan.commands) {
    const Command& written = work.commands[*origin++];
    if (command.kernel == kNone) {
      if (unbinds(command.kind)) binder.unbind();
      continue;
    }
    if (command.changes == HALYARD_CHANGES_ALL) binder.unbind();
    const Kernel& kernel = kernels[command.kernel];
    // A group was written for the layout that the kernel came with.
    const bool may_have_group = work.group_count > 0 && kernel.layout < work.layout_count;
    binder.bind(kernel, may_have_group ? written.group : kNone, command);
  }
}

}  // namespace halyard::plan
