#include "plan/levels.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace halyard::plan {
namespace {

/// Keeps each barrier as narrow as the level behind it allows. A kind of use that is rare, such as
/// reading indirect counts, is then paid for only where it occurs.
class Barriers {
 public:
  /// The earlier kinds of use that a level with these kinds must wait for.
  std::uint32_t enter(std::uint32_t usage) {
    std::uint32_t after = 0;
    for (std::uint32_t bit = 0; bit < unordered_.size(); ++bit) {
      if ((usage >> bit & 1) != 0) {
        after |= unordered_[bit];
        unordered_[bit] = 0;
      }
      unordered_[bit] |= usage;
    }
    return after;
  }

 private:
  /// For each kind of use, the kinds that have run since a barrier last led to it.
  std::array<std::uint32_t, std::bit_width(unsigned{HALYARD_USAGE_PASS})> unordered_{};
};

std::uint32_t usage_of(const Work& work, const Command& command) {
  if (command.kind == HALYARD_COMMAND_BEGIN_PASS) {
    // HALYARD_USAGE_PASS covers all but shaders' stores and the results of queries.
    std::uint32_t stores = command.touches_everything ? HALYARD_USAGE_STORAGE : 0;
    for (const Use& use : slice(work.uses, command.uses)) {
      if (writes(use.access)) stores |= use.usage;
    }
    return HALYARD_USAGE_PASS | (stores & (HALYARD_USAGE_STORAGE | HALYARD_USAGE_TRANSFER));
  }
  // A dispatch counts as a storage use even with none declared, as it may use addresses.
  std::uint32_t usage = command.kernel == kNone ? 0 : HALYARD_USAGE_STORAGE;
  for (const Use& use : slice(work.uses, command.uses)) usage |= use.usage;
  return usage;
}

void lay_out(const Command& command, HalyardCommand& laid) {
  laid = {.kind = command.kind,
          .kernel = command.kernel,
          .groups = {command.groups[0], command.groups[1], command.groups[2]},
          .fill_value = command.fill_value,
          .ranges = command.ranges,
          .push = command.push,
          .detail = command.detail,
          .label = command.label,
          .scope = command.scope};
}

}  // namespace

void lay_out_levels(const Work& work, std::uint32_t level_count, Buckets& levels, Plan& plan) {
  plan.commands.resize(work.commands.size());
  plan.origins.resize(work.commands.size());
  plan.levels.clear();

  Barriers barriers;
  std::uint32_t next = 0;
  for (std::uint32_t level = 0; level < level_count; ++level) {
    const std::uint32_t first = next;
    std::uint32_t usage = 0;
    for (const std::uint32_t leader : levels[level]) {
      usage |= usage_of(work, work.commands[leader]);
      for (std::uint32_t origin = leader, end = work.after(leader); origin < end; ++origin) {
        lay_out(work.commands[origin], plan.commands[next]);
        plan.origins[next++] = origin;
      }
    }
    plan.levels.push_back(
        {.commands = {first, next - first}, .after = barriers.enter(usage), .before = usage});
  }
}

}  // namespace halyard::plan
