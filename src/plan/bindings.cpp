#include "plan/bindings.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "plan/sites.hpp"

namespace halyard::plan {
namespace {

bool same(const HalyardDescriptor& a, const HalyardDescriptor& b) {
  return a.binding == b.binding && same_range(a.range, b.range);
}

bool is_dynamic(const HalyardPlace& place) { return (place.flags & HALYARD_PLACE_DYNAMIC) != 0; }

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
  Binder(const Work& work, bool deduplicate, BindingScratch& scratch, Plan& plan)
      : work_(work),
        deduplicate_(deduplicate),
        scratch_(scratch),
        plan_(plan),
        out_(plan.bindings) {}

  void unbind() { layout_ = kNone; }

  /// `bound` is as in Command.
  void bind(const Kernel& kernel, std::uint32_t bound, HalyardCommand& command) {
    if (std::exchange(layout_, kernel.layout) != kernel.layout) {
      sets_.fill({});
      last_places_ = nullptr;
      last_bound_ = kNone;
    }
    command.binds = {};
    if (bound == kNone) {
      bind_ranges(kernel, command);
    } else if (bound != last_bound_) {
      bind_groups(kernel, &work_.bound[bound], command);
    }
    last_places_ = deduplicate_ && bound == kNone ? kernel.places.data() : nullptr;
    last_count_ = kernel.places.size();
    last_ranges_ = command.ranges.first;
    last_bound_ = bound;
  }

 private:
  /// What is bound under one set number.
  struct Bound {
    std::uint32_t set = kNone;
    std::uint32_t offsets = 0;  ///< Where the plan has its dynamic offsets.
    GroupBind group{kNone};     ///< If that is where it came from.
  };
  using Offsets = std::array<std::uint32_t, kMaxDynamicOffsets>;

  void bind_groups(const Kernel& kernel, const GroupBind* group, HalyardCommand& command) {
    for (const std::uint32_t number : kernel.sets) {
      const GroupBind wanted = *group++;
      if (wanted.group == kNone) {
        bind_from_ranges(kernel, number, true, command);
        continue;
      }
      if (sets_[number].group == wanted) continue;
      const std::uint32_t set = sets_[number].group.group == wanted.group
                                    ? sets_[number].set
                                    : set_for_group(number, wanted.group);
      bind_set(number, set, {work_.offsets.data() + wanted.offsets, kernel.offsets[number]},
               command);
      sets_[number].group = wanted;
    }
  }

  /// Looks only at the sets in which the command differs from the last.
  void bind_ranges(const Kernel& kernel, HalyardCommand& command) {
    const HalyardRange* const ranges = plan_.ranges.data() + command.ranges.first;
    std::uint32_t changed = UINT32_MAX;    // A bit for each set.
    std::uint32_t rewritten = UINT32_MAX;  // Those that differ in more than dynamic offsets.
    if (last_places_ == kernel.places.data() && last_count_ == kernel.places.size()) {
      changed = rewritten = 0;
      const HalyardRange* range = ranges;
      const HalyardRange* last = plan_.ranges.data() + last_ranges_;
      for (const HalyardPlace& place : kernel.places) {
        if (!same_range(*range, *last) && place.binding != kNone) {
          changed |= 1U << place.set;
          if (!is_dynamic(place) || !same_range(base_of(*range), base_of(*last))) {
            rewritten |= 1U << place.set;
          }
        }
        ++range;
        ++last;
      }
    }
    for (const std::uint32_t number : kernel.sets) {
      if ((changed >> number & 1) == 0) continue;
      bind_from_ranges(kernel, number, (rewritten >> number & 1) != 0, command);
    }
  }

  /// Unless it is `rewritten`, the set that is bound will do, with other offsets.
  void bind_from_ranges(const Kernel& kernel, std::uint32_t number, bool rewritten,
                        HalyardCommand& command) {
    Offsets offsets{};
    if (kernel.offsets[number] > 0) {
      for_each_binding(kernel, command, plan_, [&](auto, const auto& place, const auto& range) {
        if (place.set == number && is_dynamic(place))
          offsets[place.binding] = dynamic_offset_of(range);
      });
    }
    const std::uint32_t set =
        rewritten ? set_for_ranges(kernel, number, command) : sets_[number].set;
    bind_set(number, set, {offsets.data(), kernel.offsets[number]}, command);
    sets_[number].group = {kNone};
  }

  void bind_set(std::uint32_t number, std::uint32_t set, std::span<const std::uint32_t> offsets,
                HalyardCommand& command) {
    Bound& bound = sets_[number];
    bool same = std::exchange(bound.set, set) == set;
    for (std::size_t at = 0; same && at < offsets.size(); ++at) {
      same = offsets[at] == out_.offsets[bound.offsets + at];
    }
    if (same) return;
    bound.offsets = count(out_.offsets);
    append_bind(set, offsets, command.binds, out_);
  }

  [[gnu::noinline]] std::uint32_t set_for_ranges(const Kernel& kernel, std::uint32_t number,
                                                 const HalyardCommand& command) {
    const std::uint32_t first = count(out_.descriptors);
    for_each_binding(kernel, command, plan_, [&](auto, const auto& place, const auto& range) {
      if (place.set != number) return;
      out_.descriptors.push_back({place.binding, is_dynamic(place) ? base_of(range) : range});
    });
    return deduplicate_ ? intern_set(layout_, number, first, scratch_.sets_by_content, out_)
                        : add_set(layout_, number, first, out_);
  }

  std::uint32_t set_for_group(std::uint32_t number, std::uint32_t group) {
    std::uint32_t& set = scratch_.sets_by_group[group];
    if (set == kNone || out_.sets[set].set != number) {
      set = count(out_.sets);
      out_.sets.push_back({.layout = layout_, .set = number, .group = group});
    }
    return set;
  }

  const Work& work_;
  const bool deduplicate_;
  BindingScratch& scratch_;
  const Plan& plan_;
  Binds& out_;
  std::uint32_t layout_ = kNone;
  std::array<Bound, kMaxSets> sets_{};
  // Of the last command.
  const HalyardPlace* last_places_ = nullptr;  ///< Null unless the next may keep its sets.
  std::size_t last_count_ = 0;
  std::uint32_t last_ranges_ = 0;
  std::uint32_t last_bound_ = kNone;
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

[[gnu::flatten]] void bind_each_command(const Work& work, bool deduplicate, BindingScratch& scratch,
                                        Plan& plan) {
  plan.bindings.clear();
  scratch.sets_by_content.clear();
  scratch.sets_by_group.clear();
  scratch.sets_by_group.resize(work.groups.size(), kNone);

  const std::span<const Kernel> kernels = kernels_of(work, plan);
  Binder binder(work, deduplicate, scratch, plan);
  const std::uint32_t* origin = plan.origins.data();
  for (HalyardCommand& command : plan.commands) {
    const Command& written = work.commands[*origin++];
    if (command.changes == HALYARD_CHANGES_ALL || unbinds(command.kind)) binder.unbind();
    if (command.kernel == kNone) continue;
    const Kernel& kernel = kernels[command.kernel];
    // A group was written for the layout that the kernel came with.
    binder.bind(kernel, kernel.layout < work.layout_count ? written.bound : kNone, command);
  }
}

void list_ranges_of_groups(const Work& work, Plan& plan) {
  std::uint32_t last_bound = kNone;
  HalyardSpan last{};
  for (std::size_t index = 0; index < plan.commands.size(); ++index) {
    HalyardCommand& command = plan.commands[index];
    const std::uint32_t bound = work.commands[plan.origins[index]].bound;
    if (bound == kNone || command.ranges.count != 0) continue;
    if (std::exchange(last_bound, bound) != bound) {
      const Kernel& kernel = work.kernels[command.kernel];
      last = {count(plan.ranges), static_cast<std::uint32_t>(kernel.places.size())};
      for (const HalyardPlace& place : kernel.places) {
        HalyardRange& range = plan.ranges.emplace_back(kNone);
        if (place.binding == kNone) continue;
        const auto [group, offsets] =
            work.bound[bound + (std::ranges::find(kernel.sets, place.set) - kernel.sets.begin())];
        range = work.ranges[work.groups[group] + place.binding];
        if (is_dynamic(place)) range.offset += work.offsets[offsets + place.binding];
      }
    }
    command.ranges = last;
  }
}

}  // namespace halyard::plan
