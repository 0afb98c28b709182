#pragma once

#include <cstdint>
#include <vector>

#include "plan/sites.hpp"

namespace halyard::plan {

/// Which bindings share a place. A column is a place that has no set or number yet.
struct Columns {
  std::vector<std::uint32_t> of_binding;  ///< For each of the Sites' bindings, or kNone.
  std::vector<std::uint32_t> kinds;       ///< For each column.
  bool crowded = false;                   ///< Whether any is shared for want of room.
};

/// Where room runs out, the columns that are left to be shared by turns.
enum class Pool : std::uint8_t { smallest, half, all };

/// Puts the bindings of renumberable kernels in no more columns of each kind than `limits` allows,
/// and no two bindings of one kernel in the same.
///
/// Bindings that always have the same range ask for one column together, and each of the others for
/// one alone. Those whose own column would save the most binds get it. The rest take turns in a
/// pool, which always has room for the kernel that needs most, so one layout serves at any limits.
Columns assign_columns(const Work& work, const Sites& sites, LayoutShape limits, Pool pool);

}  // namespace halyard::plan
