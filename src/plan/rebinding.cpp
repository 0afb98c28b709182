#include "plan/rebinding.hpp"

#include <algorithm>

namespace halyard::plan {

Rebinding find_rebinding(const Work& work, const Options& options, const Plan& plan) {
  Rebinding found;
  std::vector<bool>& movable = found.movable;
  for (const Resource& resource : work.resources) movable.push_back(resource.slot);
  for (const Use& use : work.uses) {
    if ((use.usage & options.rebinds) == 0) movable[use.resource] = false;
  }
  const auto moves = [&](const HalyardRange& range) {
    return range.resource < movable.size() && movable[range.resource];
  };

  for (const HalyardCommand& command : plan.commands) {
    if (!options.sets || command.kernel == kNone) continue;
    const std::span<const HalyardPlace> places = work.kernels[command.kernel].places;
    for (std::uint32_t index = 0; index < places.size(); ++index) {
      const HalyardRange& range = plan.ranges[command.ranges.first + index];
      if (moves(range) && (places[index].flags & HALYARD_PLACE_LATE) == 0) {
        movable[range.resource] = false;
      }
    }
  }

  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    if (std::ranges::any_of(slice(plan.ranges, plan.commands[index].ranges), moves)) {
      found.commands.push_back(index);
    }
  }
  for (std::uint32_t index = 0; index < plan.sets.size(); ++index) {
    if (std::ranges::any_of(slice(plan.descriptors, plan.sets[index].descriptors), moves,
                            &HalyardDescriptor::range)) {
      found.sets.push_back(index);
    }
  }
  return found;
}

}  // namespace halyard::plan
