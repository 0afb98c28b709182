#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <span>
#include <vector>

#include "plan/work.hpp"

namespace halyard::plan {

struct BudgetScratch {
  struct Transient {
    std::uint32_t first = kNone;  ///< Commands or levels, whichever were last measured.
    std::uint32_t last = 0;
    std::uint32_t ready = kNone;  ///< The level from which it has memory.
    std::uint32_t busy = 0;       ///< The last level that uses it, so far.
  };

  std::vector<Transient> transients;  ///< By resource.
  std::vector<std::uint64_t> changes;
  std::pmr::unsynchronized_pool_resource nodes;
};

/// Whether running the commands in these levels keeps more than `budget` bytes of transients alive
/// beyond what running them one by one does.
bool exceeds_budget(const Work& work, std::span<const std::uint32_t> levels, std::uint64_t budget,
                    BudgetScratch& scratch);

/// Holds commands back, in the order written, so that no level exceeds the budget.
///
/// Memory is a pool of bytes, each marked with the level from which it is free. A transient takes
/// its share at its first use, and returns it after its last. Of the bytes that are free in time
/// it takes those that were freed last, which leaves the earliest for independent work. If there
/// are too few, it waits for the next that become free.
class MemoryBudget {
 public:
  MemoryBudget(const Work& work, std::uint64_t budget, BudgetScratch& scratch);

  /// Returns the level for a command that could otherwise run at `level`.
  std::uint32_t admit(std::uint32_t command, std::uint32_t level);

 private:
  /// Returns the level from which all of the bytes are free.
  std::uint32_t take(std::uint64_t bytes, std::uint32_t wanted);

  const Work& work_;
  BudgetScratch& scratch_;
  std::pmr::map<std::uint32_t, std::uint64_t> free_;  ///< Bytes, by that level.
};

}  // namespace halyard::plan
