#pragma once

#include <cstdint>

#include "halyard/backend_graphics.h"
#include "halyard/device_info.hpp"
#include "halyard/surface.hpp"

/// What to ask of a window, given what it offers and what the user wants.
namespace halyard::detail {

/// What the window offers that the device can draw to.
SurfaceSupport surface_support(const HalyardSurfaceInfo& window, const DeviceInfo& device);

/// `wanted` with its defaults resolved, if it is within `support`.
Result<SurfaceConfig> resolve_config(SurfaceConfig wanted, const SurfaceSupport& support);

/// `wanted`, or the nearest that waits more.
Vsync nearest_vsync(const HalyardSurfaceInfo& window, Vsync wanted);

/// The window's own size if it has one. It has no area if the window is minimised.
Extent swapchain_size(const HalyardSurfaceInfo& window, Extent wanted);

std::uint32_t swapchain_length(const HalyardSurfaceInfo& window, Vsync vsync,
                               std::uint32_t frames_in_flight);

inline bool has_area(Extent size) { return size.width != 0 && size.height != 0; }

}  // namespace halyard::detail
