#pragma once

#include <vector>

#include "halyard/explanation.hpp"
#include "plan/plan.hpp"
#include "plan/transients.hpp"

namespace halyard::plan {

/// Why one of a Work's commands waits for another.
struct Reason {
  std::uint32_t earlier = 0;
  std::uint32_t later = 0;
  Explanation::Hazard hazard{};
  /// The bytes of the later command's that the earlier touches too. None for addresses.
  HalyardRange bytes{.resource = kNone};
};

inline constexpr std::size_t kMostBehindJoin = 16;

/// One for each dependency of a plan that has them, in the plan's order. A command's joins together
/// stand for the last kMostBehindJoin of the commands behind them, as all would be quadratic.
std::vector<Reason> find_reasons(const Work& work, const Placement& placement, const Plan& plan);

}  // namespace halyard::plan
