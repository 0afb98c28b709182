#pragma once

#include <algorithm>
#include <random>
#include <string>

#include "halyard/profile_report.hpp"

namespace halyard::test {

/// Returns the zone, for a test to change before it adds another.
inline Zone& add_zone(Profile& profile, const std::string& label, std::int64_t start,
                      std::int64_t end, ZoneKind kind = ZoneKind::dispatch,
                      Track track = Track::main_queue, std::uint32_t track_index = 0) {
  const auto index = std::ranges::find(profile.labels, label) - profile.labels.begin();
  if (index == std::ssize(profile.labels)) profile.labels.push_back(label);
  return profile.zones.emplace_back(Zone{.start = start,
                                         .end = end,
                                         .submission = track == Track::thread ? 0u : 1u,
                                         .label = static_cast<std::uint32_t>(index),
                                         .track_index = track_index,
                                         .track = track,
                                         .kind = kind,
                                         .mode = profile.mode});
}

/// Dispatches "0" to "4" in no order, which start in [-500, 500) and last less than 60.
inline Profile random_dispatches(unsigned seed, int count) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<std::int64_t>(random() % limit); };
  Profile profile;
  for (int zone = 0; zone < count; ++zone) {
    const std::int64_t start = below(1000) - 500, end = start + below(60);
    add_zone(profile, std::to_string(below(5)), start, end);
  }
  return profile;
}

}  // namespace halyard::test
