#pragma once

#include <span>
#include <string>

#include "halyard/entry_point.hpp"

namespace halyard::cli {

/// What `inspect --json` prints, and `read_interface` reads back.
std::string interface_json(std::span<const EntryPoint> entry_points);

}  // namespace halyard::cli
