#pragma once

#include <cstdint>

#include "plan/plan.hpp"

/// Cutting a plan into parts that go into command buffers of their own. Both functions replace
/// Plan::parts, and give HALYARD_CHANGES_ALL to the first command of each part after the first.
/// Bindings must be planned afterwards.
namespace halyard::plan {

/// Into parts that take about equally long to record, if the plan is long enough to share.
void cut_for_threads(const Work& work, std::uint32_t threads, Plan& plan);

/// Into parts of at most so many dispatches and draws.
void cut_by_count(const Work& work, std::uint32_t most, Plan& plan);

}  // namespace halyard::plan
