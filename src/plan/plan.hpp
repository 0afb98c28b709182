#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "plan/layout.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// Other places for a Work's kernels than those that they came with.
struct Remap {
  explicit Remap(const Work& work) : first_layout(work.layout_count), kernels(work.kernels) {}
  Remap(Remap&&) = default;
  Remap& operator=(Remap&&) = default;
  ~Remap() = default;

  /// `layout` counts among this one's `layouts`. A kernel is seated once, and then not
  /// renumberable.
  void seat(std::uint32_t kernel, std::uint32_t layout, Seating seating) {
    const Seating& kept = seatings_.emplace_back(std::move(seating));
    Kernel& seated = kernels[kernel];
    seated = {first_layout + layout, kept.places, kept.sets, false, seated.stages, seated.dynamic};
  }

  std::uint32_t first_layout;  ///< The number of `layouts[0]`: they follow the Work's own.
  std::vector<Layout> layouts;
  std::vector<Kernel> kernels;  ///< All of the Work's; those that are not seated are as they were.

 private:
  std::vector<Seating> seatings_;
};

/// The part of a plan that says what is bound.
struct Binds {
  std::vector<HalyardBind> binds;
  std::vector<std::uint32_t> bound_sets;
  std::vector<std::uint32_t> offsets;
  std::vector<HalyardSet> sets;
  std::vector<HalyardDescriptor> descriptors;

  void clear() {
    binds.clear();
    bound_sets.clear();
    offsets.clear();
    sets.clear();
    descriptors.clear();
  }
};

/// The parts of a plan that depend on a submission's slot bindings, other than its resources.
struct Patches {
  struct Push {
    std::uint32_t command = 0;  ///< Of the plan's.
    LatePush bytes;
  };
  /// A range that reaches to the end of a resizable slot.
  struct Open {
    std::uint32_t index = 0;
    std::uint64_t least_size = 0;
  };

  std::vector<Push> push;  ///< In the order of the plan's commands.
  std::vector<Open> ranges;
  std::vector<Open> descriptors;
};

/// The planner's output: the arrays of a HalyardPlan that have no device in them.
///
/// Its resources are those of the Work, followed by one for each heap. No range names a transient:
/// each has been moved to its place in a heap.
struct Plan {
  std::vector<HalyardCommand> commands;
  std::vector<HalyardLevel> levels;
  std::vector<HalyardPart> parts;
  std::vector<HalyardRange> ranges;
  std::vector<std::byte> push;
  std::vector<std::uint32_t> dependencies;
  Binds bindings;
  Graphics graphics;
  std::vector<HalyardTransition> transitions;
  HalyardSpan last_transitions{};
  Labels labels;
  bool timed = false;

  Patches patches;
  std::optional<Remap> remap;
  std::vector<std::uint64_t> heap_sizes;
  /// For each texture, the first of the transients that share one with it, or itself. A transient
  /// that nothing uses has kNone.
  std::vector<std::uint32_t> texture_homes;
  /// For each command, its index in the Work, or kNone for a join.
  std::vector<std::uint32_t> origins;
};

/// The Work's kernels, in the places that the plan binds for them.
inline std::span<const Kernel> kernels_of(const Work& work, const Plan& plan) {
  return plan.remap ? plan.remap->kernels : work.kernels;
}

/// Whether its descriptors go into the recording, so that it takes no descriptor set.
inline bool is_pushed(const Plan& plan, const HalyardSet& set) {
  if (!plan.remap || set.layout < plan.remap->first_layout) return false;
  const Layout& layout = plan.remap->layouts[set.layout - plan.remap->first_layout];
  return (layout.places.front().flags & HALYARD_PLACE_PUSHED) != 0;
}

/// Calls `visit(index, place, range)` for each binding that a command's kernel uses, unless it
/// is a draw that has only groups.
template <class Visit>
void for_each_binding(const Kernel& kernel, const HalyardCommand& command, const Plan& plan,
                      Visit visit) {
  if (command.ranges.count == 0) return;
  for (std::uint32_t index = 0; index < kernel.places.size(); ++index) {
    const HalyardPlace& place = kernel.places[index];
    if (place.binding != kNone) visit(index, place, plan.ranges[command.ranges.first + index]);
  }
}

}  // namespace halyard::plan
