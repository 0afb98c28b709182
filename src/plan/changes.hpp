#pragma once

#include "plan/plan.hpp"

namespace halyard::plan {

/// Marks what each command must set that those before it have not: the pipeline and the push
/// constants, and for a draw, its state, settings, vertices and indices.
void mark_changes(const Work& work, Plan& plan);

}  // namespace halyard::plan
