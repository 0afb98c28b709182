#pragma once

#include <cstdint>
#include <vector>

#include "plan/budget.hpp"
#include "plan/cells.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// When each command runs. Commands of one level have no hazard between them, and no level is
/// empty.
struct Schedule {
  std::vector<std::uint32_t> levels;  ///< For each command of the Work.
  std::uint32_t level_count = 0;
};

struct ScheduleScratch {
  /// The first level at which some cells may next be read, and written.
  struct Free {
    std::uint32_t to_read = 0;
    std::uint32_t to_write = 0;
  };
  struct Node {
    Free all;  ///< From uses that covered every cell below it.
    Free any;  ///< From uses of any cell below it, other than those that covered an ancestor.
  };

  Cells cells;
  std::vector<Node> nodes;
  BudgetScratch budget;
};

/// Gives each command a level later than those of the earlier commands it has a hazard with, in
/// O(log n) for each use, however ranges overlap.
///
/// With `reorder`, that takes the fewest levels possible. Commands run as early as they can, except
/// that those which fill transients wait until they are needed. Without it, commands stay in the
/// order written, and a level ends only where a hazard forces it to.
///
/// Where that would keep more than `budget` bytes of transients alive beyond what the order written
/// needs, commands wait for memory instead, which takes more levels.
void schedule(const Work& work, bool reorder, ScheduleScratch& scratch, Schedule& out,
              std::uint64_t budget = UINT64_MAX);

}  // namespace halyard::plan
