#pragma once

#include <span>
#include <string>

#include "halyard/tuning.hpp"

namespace halyard::profile {

/// The first way in which they differ, or nothing. `tolerance` is as in TuningDesc.
std::string disagreement(std::span<const TrialOutput> outputs,
                         std::span<const TrialOutput> reference, double tolerance);

}  // namespace halyard::profile
