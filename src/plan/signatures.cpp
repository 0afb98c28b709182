#include "plan/signatures.hpp"

#include <algorithm>

namespace halyard::plan {

Remap lay_out_by_signature(const Work& work, std::uint32_t max_pushed) {
  Remap remap(work);
  for (const Command& command : work.commands) {
    if (command.kernel == kNone || !remap.kernels[command.kernel].renumberable) continue;
    Layout layout{.push_size = command.push.count, .stages = work.kernels[command.kernel].stages};
    const std::span<const HalyardPlace> places = work.kernels[command.kernel].places;
    std::uint64_t descriptors = 0;
    for (const HalyardPlace& place : places) {
      if (place.binding != kNone) descriptors += std::max(place.array_size, 1U);
    }
    const std::uint32_t flags = descriptors <= max_pushed ? std::uint32_t{HALYARD_PLACE_PUSHED} : 0;
    Seating seating;
    for (const HalyardPlace& place : places) {
      const HalyardPlace next{0, count(layout.places), place.kind, flags, place.array_size};
      seating.add(place.binding == kNone ? kNowhere : layout.places.emplace_back(next));
    }
    const auto known = std::ranges::find_if(
        remap.layouts, [&](const Layout& other) { return same_layout(layout, other); });
    const auto number = static_cast<std::uint32_t>(known - remap.layouts.begin());
    if (number == remap.layouts.size()) remap.layouts.push_back(std::move(layout));
    remap.seat(command.kernel, number, std::move(seating));
  }
  return remap;
}

}  // namespace halyard::plan
