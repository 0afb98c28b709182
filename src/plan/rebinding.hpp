#pragma once

#include <cstdint>
#include <vector>

#include "plan/planner.hpp"

namespace halyard::plan {

/// What a recording of a plan can be pointed away from without being recorded again.
struct Rebinding {
  std::vector<bool> movable;  ///< For each of the Work's resources; only slots are.
  /// Those of the plan's that name a movable resource, as HalyardRebindDesc has them.
  std::vector<std::uint32_t> commands;
  std::vector<std::uint32_t> sets;
};

/// A slot is movable if the device can rebind every use of it, and every place that it is in is
/// late.
Rebinding find_rebinding(const Work& work, const Options& options, const Plan& plan);

}  // namespace halyard::plan
