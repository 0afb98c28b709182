#pragma once

#include "backends/vulkan/features.hpp"
#include "halyard/backend_graphics.h"

namespace halyard::vulkan {

/// Fills in the limits of both. One layout may reach all of those on bindings at once.
void describe_limits(const Support& support, HalyardDeviceInfo& info,
                     HalyardGraphicsInfo& graphics);

}  // namespace halyard::vulkan
