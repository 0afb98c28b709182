#pragma once

#include "halyard/backend_graphics.h"

namespace halyard::plan {

/// Gives one fixed value to all in a valid state that cannot affect what is drawn, and turns on the
/// tests and blending that can. States that draw alike then compare equal.
///
/// With a `mesh` shader the topology is unknown. Targets that blend alike stay alike unless the
/// device has `independent_blend`.
void normalise(HalyardRenderState& state, bool mesh, bool independent_blend);

}  // namespace halyard::plan
