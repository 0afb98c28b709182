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
    best = Reason{earlier, later, Hazard::addresses};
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

}  // namespace

std::vector<Reason> find_reasons(const Work& work, const Placement& placement, const Plan& plan) {
  std::vector<Reason> reasons;
  std::vector<std::vector<std::uint32_t>> behind_joins(plan.commands.size());
  std::vector<std::uint32_t> earlier;
  for (std::uint32_t later = 0; later < plan.commands.size(); ++later) {
    earlier.clear();
    for (const std::uint32_t other : slice(plan.dependencies, plan.commands[later].dependencies)) {
      if (plan.origins[other] != kNone) earlier.push_back(other);
      earlier.insert(earlier.end(), behind_joins[other].begin(), behind_joins[other].end());
    }
    std::ranges::sort(earlier);
    earlier.erase(std::ranges::unique(earlier).begin(), earlier.end());
    if (plan.origins[later] == kNone) {
      const auto last = std::span(earlier).last(std::min(earlier.size(), kMostBehindJoin));
      behind_joins[later].assign(last.begin(), last.end());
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
