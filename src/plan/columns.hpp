#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "plan/sites.hpp"

namespace halyard::plan {

/// Which bindings share a place. A column is a place that has no set or number yet.
struct Columns {
  std::vector<std::uint32_t> of_binding;  ///< For each of the Sites' bindings, or kNone.
  std::vector<std::uint32_t> sorts;       ///< For each column.
  bool crowded = false;                   ///< Whether any is shared for want of room.
};

/// Where room runs out, the columns that are left to be shared by turns.
enum class Pool : std::uint8_t { smallest, half, all };

/// How many columns each sort may have. Textures and samplers of several sorts count towards the
/// same limits, so there is no answer if different kernels' needs for them do not fit side by side.
std::optional<std::vector<std::uint32_t>> room_for_sorts(const Work& work, const Sites& sites,
                                                         LayoutShape limits);

/// Puts the bindings of renumberable kernels in no more columns of each sort than there is `room`
/// for, and no two bindings of one kernel in the same.
///
/// Bindings that always have the same range ask for one column together, and each of the others for
/// one alone. Those whose own column would save the most binds get it. The rest take turns in a
/// pool, which always has room for the kernel that needs most.
Columns assign_columns(const Work& work, const Sites& sites, std::span<const std::uint32_t> room,
                       Pool pool);

}  // namespace halyard::plan
