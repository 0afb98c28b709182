#include "plan/signatures.hpp"

#include <algorithm>

namespace halyard::plan {

Remap lay_out_by_signature(const Work& work) {
  Remap remap(work);
  for (const Command& command : work.commands) {
    if (command.kernel == kNone || !remap.kernels[command.kernel].renumberable) continue;
    Layout layout{.push_size = command.push.count, .stages = work.kernels[command.kernel].stages};
    Seating seating;
    for (const HalyardPlace& place : work.kernels[command.kernel].places) {
      const HalyardPlace next{
          .binding = count(layout.places), .kind = place.kind, .array_size = place.array_size};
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
