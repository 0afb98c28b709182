#pragma once

#include "halyard/counters.hpp"
#include "plan/plan.hpp"

namespace halyard::plan {

/// The layouts that the kernels are in, in ascending order.
std::vector<std::uint32_t> layouts_in_use(std::span<const Kernel> kernels);

/// What a backend that follows levels and binds through sets does to record the plan once.
Counters count_costs(const Work& work, const Plan& plan);

}  // namespace halyard::plan
