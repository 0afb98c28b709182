#pragma once

#include <cstdint>
#include <vector>

#include "plan/options.hpp"
#include "plan/plan.hpp"

namespace halyard::plan {

/// What a recording of a plan can be pointed away from without being recorded again.
struct Rebinding {
  std::vector<bool> movable;  ///< For each of the Work's resources; only slots are.
  bool push = false;          ///< Whether push constants can change too.
  /// Those of the plan's that use something that can change, as HalyardRebindDesc has them.
  std::vector<std::uint32_t> commands;
  std::vector<std::uint32_t> sets;
};

/// For each resource, whether it is a slot for a buffer whose every use is among `rebinds`.
std::vector<bool> rebindable_slots(const Work& work, std::uint32_t rebinds);

/// Such a slot is movable unless it is in a place that is not late.
Rebinding find_rebinding(const Work& work, const Options& options, const Plan& plan);

}  // namespace halyard::plan
