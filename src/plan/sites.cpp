#include "plan/sites.hpp"

#include <algorithm>

namespace halyard::plan {

void History::add(const HalyardRange& range) {
  if (sites++ == 0) first = last = range;
  if (!same_range(range, last)) ++changes;
  if (!same_range(base_of(range), base_of(last))) ++base_changes;
  last = range;
}

Variation History::variation(const Work& work) const {
  if (changes > 0) return base_changes > 0 ? Variation::buffer : Variation::offset;
  return work.is_slot(first.resource) ? Variation::slot : Variation::fixed;
}

Sites survey_sites(const Work& work, const Plan& plan) {
  Sites sites;
  const auto sort_of = [&](const HalyardPlace& place) {
    const Sort sort{place.kind, place.array_size};
    const auto known = std::ranges::find(sites.sorts, sort) - sites.sorts.begin();
    if (known == std::ssize(sites.sorts)) sites.sorts.push_back(sort);
    return static_cast<std::uint32_t>(known);
  };
  sites.by_kernel.resize(work.kernels.size());
  for (const HalyardCommand& command : plan.commands) {
    if (command.kernel == kNone) continue;
    HalyardSpan& own = sites.by_kernel[command.kernel];
    const bool is_new = own.count == 0;
    if (is_new) own.first = count(sites.bindings);
    std::uint32_t next = own.first;
    for_each_binding(work.kernels[command.kernel], command, plan,
                     [&](std::uint32_t index, const HalyardPlace& place, const auto& range) {
                       if (is_new)
                         sites.bindings.push_back({command.kernel, index, sort_of(place)});
                       sites.bindings[next++].history.add(range);
                     });
    own.count = next - own.first;
  }
  return sites;
}

}  // namespace halyard::plan
