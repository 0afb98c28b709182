#pragma once

#include <cstdint>
#include <vector>

#include "plan/cells.hpp"
#include "plan/plan.hpp"
#include "plan/transients.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

struct DependencyScratch {
  struct Cell {
    std::uint32_t writer = kNone;
    std::uint32_t last_reader = kNone;  ///< Into `readers`.
  };
  /// A link in a cell's list of the commands that have read it since it was written.
  struct Reader {
    std::uint32_t command = 0;
    std::uint32_t previous = kNone;
  };

  std::vector<Use> placed_uses;
  Cells runs;
  std::vector<Cell> cells;
  std::vector<Reader> readers;
  std::vector<std::uint32_t> last_dependent;
};

/// Gives each of the plan's commands the earlier ones that it must wait for, hazards in memory that
/// transients share included. Any order that respects them gives the in-order result.
///
/// Each use costs as many steps as it has cells. That is inherent where n commands write parts of a
/// range and m then read all of it, as there are n * m dependencies.
void find_dependencies(const Work& work, const Placement& placement, DependencyScratch& scratch,
                       Plan& plan);

}  // namespace halyard::plan
