#pragma once

#include "plan/plan.hpp"

namespace halyard::plan {

/// For Layouts::per_signature: unpadded layouts, one for each list of binding kinds and push size.
/// Kernels that are not renumberable keep theirs.
/// Layouts of up to `max_pushed` descriptors are pushed.
Remap lay_out_by_signature(const Work& work, std::uint32_t max_pushed = 0);

}  // namespace halyard::plan
