#pragma once

#include "halyard/backend_interop.h"

namespace halyard::vulkan {

/// Its native descriptions are those of halyard/vulkan.hpp: ExternalDevice, ExternalBuffer and
/// ExternalImage, and for `describe` of a device, Handles. A native state is a VkImageLayout.
extern const HalyardInterop kInterop;

}  // namespace halyard::vulkan
