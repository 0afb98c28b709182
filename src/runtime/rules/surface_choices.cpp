#include "runtime/rules/surface_choices.hpp"

#include <algorithm>

#include "halyard/backend_array.hpp"

namespace halyard::detail {

Format usual_surface_format(std::span<const Format> offered) {
  const auto srgb = std::ranges::find_if(offered, [](Format format) {
    return format == Format::bgra8unorm_srgb || format == Format::rgba8unorm_srgb;
  });
  return srgb != offered.end() ? *srgb : offered.front();
}

Vsync nearest_vsync(const HalyardSurfaceInfo& window, Vsync wanted) {
  Vsync nearest = Vsync::on;
  for (const std::uint32_t value : abi::Items<std::uint32_t>(window.vsyncs)) {
    const auto offered = static_cast<Vsync>(value);
    if (offered <= wanted) nearest = std::max(nearest, offered);
  }
  return nearest;
}

Extent swapchain_size(const HalyardSurfaceInfo& window, Extent wanted) {
  if (window.size[0] != HALYARD_NO_INDEX) return {window.size[0], window.size[1]};
  return {std::min(std::max(wanted.width, window.min_size[0]), window.max_size[0]),
          std::min(std::max(wanted.height, window.min_size[1]), window.max_size[1])};
}

std::uint32_t swapchain_length(const HalyardSurfaceInfo& window, Vsync vsync,
                               std::uint32_t frames_in_flight) {
  // One is on show beside those in flight. A mailbox holds another, or acquiring would wait for it.
  const std::uint32_t wanted =
      std::max(frames_in_flight + 1, window.min_textures) + (vsync == Vsync::mailbox ? 1 : 0);
  return std::min(wanted, window.max_textures);
}

}  // namespace halyard::detail
