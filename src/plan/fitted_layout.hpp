#pragma once

#include "plan/columns.hpp"
#include "plan/options.hpp"

namespace halyard::plan {

/// How many sets a fitted layout may have.
inline constexpr std::uint32_t kFittedSets = 4;

/// One layout for all renumberable kernels, with each column in a set by how its ranges change:
///
/// 1. never, so that all recordings share the set;
/// 2. with a slot alone, so that a small set is all that a new binding rewrites;
/// 3. mostly by offset: dynamic places, which are scarce, and go where they save most;
/// 4. otherwise.
///
/// Empty sets are left out, and each one's buffers are padded to a power of two where the limits
/// allow, so that Programs that are alike get the same layout.
Remap fit_layout(const Work& work, const Options& options, const Plan& plan, const Sites& sites,
                 const Columns& columns);

}  // namespace halyard::plan
