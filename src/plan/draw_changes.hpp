#pragma once

#include "plan/plan.hpp"

namespace halyard::plan {

/// Marks the state, settings, vertices and indices in which each draw differs from the one before.
void mark_draw_changes(const Work& work, Plan& plan);

}  // namespace halyard::plan
