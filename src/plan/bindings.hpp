#pragma once

#include <cstdint>
#include <vector>

#include "plan/index_table.hpp"
#include "plan/plan.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

struct BindingScratch {
  IndexTable sets_by_content;
  std::vector<std::uint32_t> sets_by_group;
};

/// Gives each dispatch its sets in its kernel's layout, one for each distinct content, and
/// marks only what it must change of the bound pipeline, set and push constants. Sets the plan's
/// sets, descriptors and binds, from its commands and ranges.
void plan_bindings(const Work& work, BindingScratch& scratch, Plan& plan);

}  // namespace halyard::plan
