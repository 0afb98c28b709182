#pragma once

#include <cstdint>
#include <span>

#include "halyard/backend_graphics.h"
#include "halyard/surface.hpp"

/// What to ask of a window, given what it offers and what the user wants.
namespace halyard::detail {

/// The first 8-bit sRGB one, or else the first. There is at least one.
Format usual_surface_format(std::span<const Format> offered);

/// `wanted`, or the nearest that waits more.
Vsync nearest_vsync(const HalyardSurfaceInfo& window, Vsync wanted);

/// The window's own size if it has one. It has no area if the window is minimised.
Extent swapchain_size(const HalyardSurfaceInfo& window, Extent wanted);

std::uint32_t swapchain_length(const HalyardSurfaceInfo& window, Vsync vsync,
                               std::uint32_t frames_in_flight);

inline bool has_area(Extent size) { return size.width != 0 && size.height != 0; }

}  // namespace halyard::detail
