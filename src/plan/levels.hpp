#pragma once

#include "plan/buckets.hpp"
#include "plan/plan.hpp"
#include "plan/schedule.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// Lays the commands out level by level, in the order written within a level, and says what each
/// level's barrier has to order. Sets the plan's commands, origins and levels.
void lay_out_levels(const Work& work, const Schedule& schedule, Buckets& scratch, Plan& plan);

}  // namespace halyard::plan
