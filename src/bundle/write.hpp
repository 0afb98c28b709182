#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "halyard/entry_point.hpp"

namespace halyard::bundle {

/// The bundle that holds `entry_points`, in their order and unchecked. Variants with equal format
/// and code share one payload. Equal input gives equal bytes.
std::vector<std::byte> write(std::span<const EntryPoint> entry_points);

}  // namespace halyard::bundle
