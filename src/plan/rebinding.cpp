#include "plan/rebinding.hpp"

#include <algorithm>

namespace halyard::plan {

std::vector<bool> rebindable_slots(const Work& work, std::uint32_t rebinds) {
  std::vector<bool> rebindable;
  rebindable.reserve(work.resources.size());
  for (const Resource& resource : work.resources) {
    rebindable.push_back(resource.slot && resource.texture == kNone);
  }
  for (const Use& use : work.uses) {
    if ((use.usage & rebinds) == 0) rebindable[use.resource] = false;
  }
  return rebindable;
}

Rebinding find_rebinding(const Work& work, const Options& options, const Plan& plan) {
  Rebinding found{.movable = rebindable_slots(work, options.rebinds)};
  const auto moves = [&](const HalyardRange& range) {
    return range.resource < found.movable.size() && found.movable[range.resource];
  };

  for (const HalyardCommand& command : plan.commands) {
    if (!options.sets || command.kernel == kNone) continue;
    for_each_binding(kernels_of(work, plan)[command.kernel], command, plan,
                     [&](auto, const HalyardPlace& place, const HalyardRange& range) {
                       if (moves(range) && (place.flags & HALYARD_PLACE_LATE) == 0) {
                         found.movable[range.resource] = false;
                       }
                     });
  }

  found.push = (options.rebinds & HALYARD_REBINDS_PUSH) != 0;
  const auto takes_push = [&](std::uint32_t command) {
    return found.push &&
           std::ranges::binary_search(plan.patches.push, command, {}, &Patches::Push::command);
  };
  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    if (takes_push(index) ||
        std::ranges::any_of(slice(plan.ranges, plan.commands[index].ranges), moves)) {
      found.commands.push_back(index);
    }
  }
  const Binds& bindings = plan.bindings;
  for (std::uint32_t index = 0; index < bindings.sets.size(); ++index) {
    if (std::ranges::any_of(slice(bindings.descriptors, bindings.sets[index].descriptors), moves,
                            &HalyardDescriptor::range)) {
      found.sets.push_back(index);
    }
  }
  return found;
}

}  // namespace halyard::plan
