#pragma once

#include "plan/buckets.hpp"
#include "plan/plan.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// Lays the commands out as `levels` lists them, and says what each level's barrier has to order.
/// Sets the plan's commands, origins and levels.
void lay_out_levels(const Work& work, std::uint32_t level_count, Buckets& levels, Plan& plan);

}  // namespace halyard::plan
