#include "plan/reasons.hpp"

#include <algorithm>
#include <optional>

namespace halyard::plan {
namespace {

using Hazard = Explanation::Hazard;

Hazard hazard_of(const Use& earlier, const Use& later) {
  if (earlier.resource != later.resource) return Hazard::reused_memory;
  if (!writes(earlier.access)) return Hazard::write_after_read;
  return reads(later.access) ? Hazard::read_after_write : Hazard::write_after_write;
}

/// The most telling of the hazards between two commands, which is the first in Hazard's order.
std::optional<Reason> reason_for(const Work& work, const Placement& placement,
                                 std::uint32_t earlier, std::uint32_t later) {
  std::optional<Reason> best;
  if (follows_pass(work.commands[earlier].kind) || follows_pass(work.commands[later].kind))
    return best;
  if (work.commands[earlier].touches_everything || work.commands[later].touches_everything) {
    const bool stamps = work.commands[earlier].kind == HALYARD_COMMAND_TIMESTAMP ||
                        work.commands[later].kind == HALYARD_COMMAND_TIMESTAMP;
    best = Reason{earlier, later, stamps ? Hazard::timestamp : Hazard::addresses};
  }
  for (const Use& a : slice(work.uses, work.commands[earlier].uses)) {
    for (const Use& b : slice(work.uses, work.commands[later].uses)) {
      const auto [a_home, a_offset] = placement.homes[a.resource];
      const auto [b_home, b_offset] = placement.homes[b.resource];
      const std::uint64_t begin = std::max(a_offset + a.begin, b_offset + b.begin);
      const std::uint64_t end = std::min(a_offset + a.end, b_offset + b.end);
      if (a_home != b_home || begin >= end || (!writes(a.access) && !writes(b.access))) continue;
      if (best && best->hazard <= hazard_of(a, b)) continue;
      best = Reason{earlier, later, hazard_of(a, b), {b.resource, begin - b_offset, end - begin}};
    }
  }
  return best;
}

/// Leaves the last `most` in the plan's order, each once.
void keep_last(std::vector<std::uint32_t>& commands, std::size_t most) {
  std::ranges::sort(commands);
  commands.erase(std::ranges::unique(commands).begin(), commands.end());
  if (commands.size() > most) {
    commands.erase(commands.begin(), commands.end() - static_cast<std::ptrdiff_t>(most));
  }
}

}  // namespace

std::vector<Reason> find_reasons(const Work& work, const Placement& placement, const Plan& plan) {
  std::vector<Reason> reasons;
  std::vector<std::vector<std::uint32_t>> behind_joins(plan.commands.size());
  std::vector<std::uint32_t> earlier;
  for (std::uint32_t later = 0; later < plan.commands.size(); ++later) {
    earlier.clear();
    const auto awaited = slice(plan.dependencies, plan.commands[later].dependencies);
    for (const std::uint32_t other : awaited) {
      earlier.insert(earlier.end(), behind_joins[other].begin(), behind_joins[other].end());
    }
    keep_last(earlier, kMostBehindJoin);
    for (const std::uint32_t other : awaited) {
      if (plan.origins[other] != kNone) earlier.push_back(other);
    }
    const bool is_join = plan.origins[later] == kNone;
    keep_last(earlier, is_join ? kMostBehindJoin : earlier.size());
    if (is_join) {
      behind_joins[later] = earlier;
      continue;
    }
    for (const std::uint32_t other : earlier) {
      const auto why = reason_for(work, placement, plan.origins[other], plan.origins[later]);
      if (why) reasons.push_back(*why);
    }
  }
  return reasons;
}

}  // namespace halyard::plan
