#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "halyard/backend.h"

namespace halyard::plan {

/// The planner's output: the arrays of a HalyardPlan that have no device in them.
///
/// Its resources are those of the Work, followed by one for each heap. No range names a transient:
/// each has been moved to its place in a heap.
struct Plan {
  std::vector<HalyardCommand> commands;
  std::vector<HalyardLevel> levels;
  std::vector<HalyardRange> ranges;
  std::vector<std::byte> push;
  std::vector<std::uint32_t> dependencies;
  std::vector<HalyardBind> binds;
  std::vector<std::uint32_t> bound_sets;
  std::vector<std::uint32_t> offsets;
  std::vector<HalyardSet> sets;
  std::vector<HalyardDescriptor> descriptors;

  std::vector<std::uint64_t> heap_sizes;
  /// For each command, its index in the Work, or kNone for a join.
  std::vector<std::uint32_t> origins;
};

}  // namespace halyard::plan
