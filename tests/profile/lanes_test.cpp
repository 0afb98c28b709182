#include <gmock/gmock.h>

#include "made_up.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

std::vector<std::string> lane_of_each_zone(const LaneLayout& layout) {
  std::vector<std::string> names(layout.places.size());
  for (const auto& [zone, lane] : layout.places) names.at(zone) = name_of(layout.lanes.at(lane));
  return names;
}

TEST(Lanes, AreTheFirstFreeByStartTime) {
  const Profile profile = random_dispatches(1, 600);
  const LaneLayout layout = must(assign_lanes(profile));
  ASSERT_EQ(layout.places.size(), 600);
  std::vector<Zone> last_in_row;
  std::int64_t now = INT64_MIN;
  for (const auto& [index, lane] : layout.places) {
    const Zone& zone = profile.zones[index];
    ASSERT_LE(std::exchange(now, zone.start), zone.start);
    const auto free = std::ranges::find_if(
        last_in_row, [&](const Zone& last) { return last.end <= now && last.start < now; });
    ASSERT_EQ(layout.lanes[lane].row, free - last_in_row.begin());
    (free == last_in_row.end() ? last_in_row.emplace_back() : *free) = zone;
  }
  EXPECT_GT(last_in_row.size(), 16);
}

TEST(Lanes, KeepTracksAndLayersApart) {
  Profile profile;
  add_zone(profile, "inner", 0, 5, ZoneKind::scope);
  add_zone(profile, "outer", 0, 9, ZoneKind::scope);
  add_zone(profile, "x", 10, 11, ZoneKind::level);
  add_zone(profile, "x", 11, 12);
  add_zone(profile, "x", 12, 13, ZoneKind::fill);
  add_zone(profile, "x", 13, 14, ZoneKind::copy, Track::transfer_queue);
  add_zone(profile, "x", 14, 15, ZoneKind::work, Track::worker, 3);
  add_zone(profile, "x", 15, 16, ZoneKind::work, Track::worker, 1);
  add_zone(profile, "x", 16, 17, ZoneKind::submit, Track::thread, 1);
  add_zone(profile, "x", 17, 18, ZoneKind::scope, Track::thread, 1);
  EXPECT_THAT(lane_of_each_zone(must(assign_lanes(profile))),
              testing::ElementsAre("main queue scopes #2", "main queue scopes", "main queue levels",
                                   "main queue", "main queue", "transfer queue", "worker 3",
                                   "worker 1", "thread 1", "thread 1 scopes"));
}

TEST(Lanes, GoOnFromAnEarlierLayout) {
  Profile first, second;
  add_zone(first, "a", 0, 100);
  add_zone(first, "b", 10, 20);
  add_zone(second, "c", 50, 60);
  add_zone(second, "late", 5, 8);
  add_zone(second, "d", 100, 110);
  EXPECT_THAT(lane_of_each_zone(must(assign_lanes(second, must(assign_lanes(first)).lanes))),
              testing::ElementsAre("main queue #2", "main queue #3", "main queue"));
}

}  // namespace
}  // namespace halyard::test
