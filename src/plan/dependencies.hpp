#pragma once

#include <cstdint>
#include <vector>

#include "plan/cells.hpp"
#include "plan/plan.hpp"
#include "plan/precedence.hpp"
#include "plan/transients.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

struct DependencyScratch {
  /// In a list of nodes of the Precedence. A list is named by its last link, or is kNone.
  struct Link {
    std::uint32_t node = 0;
    std::uint32_t previous = kNone;
  };
  /// Who has used a subtree of cells since a write last covered it.
  struct Users {
    std::uint32_t writer = kNone;  ///< That write, unless it covered the parent too.
    // Lists.
    std::uint32_t readers = kNone;
    std::uint32_t part_writers = kNone;
    std::uint32_t part_readers = kNone;
  };

  std::vector<Use> placed_uses;
  Cells cells;
  std::vector<Users> users;
  std::vector<Link> links;
  std::vector<std::uint32_t> earlier;
  std::vector<std::uint32_t> joined;
  Precedence precedence;
};

/// Gives each of the plan's commands the earlier ones that it must wait for, hazards in memory that
/// transients share included. Any order that respects them gives the in-order result, and they
/// order no two commands that hazards do not.
///
/// Where many commands wait for the same many, it adds a join to the plan's commands, origins and
/// levels. So a use costs O(log n) steps and edges, however ranges overlap.
void find_dependencies(const Work& work, const Placement& placement, DependencyScratch& scratch,
                       Plan& plan);

}  // namespace halyard::plan
