#pragma once

#include <span>
#include <vector>

#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"
#include "halyard/backend_graphics.h"

namespace halyard::vulkan {

/// Which of an instance's extensions for windows to enable.
///
/// Those of X11 and Wayland are enabled only if the environment names a display. Drivers and layers
/// load libraries and open further devices for them, which a headless machine should not pay for.
std::vector<const char*> window_extensions(std::span<const VkExtensionProperties> offered);

Owner<VkSurfaceKHR, VkInstance> create_native_surface(const Instance& instance,
                                                      const HalyardSurfaceDesc& desc);

}  // namespace halyard::vulkan
