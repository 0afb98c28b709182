#pragma once

#include <span>
#include <string>

#include "halyard/device.hpp"

namespace halyard::fuzz {

/// A device that draws, takes SPIR-V, has those capabilities, and accepts any work without doing
/// it.
Device open_idle_device(std::span<const std::string> capabilities);

}  // namespace halyard::fuzz
