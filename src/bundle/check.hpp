#pragma once

#include <optional>
#include <span>
#include <string>

#include "halyard/entry_point.hpp"

namespace halyard::bundle {

/// Describes the first way in which the entry points contradict themselves. If there is none, their
/// enums, indices, offsets and constant ids can be used without further checks.
std::optional<std::string> find_inconsistency(std::span<const EntryPoint> entry_points);

}  // namespace halyard::bundle
