#include <gmock/gmock.h>

#include <map>

#include "made_up.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

std::map<std::string, double> shares_of(const ProfileSummary& summary) {
  std::map<std::string, double> shares;
  for (const LabelSummary& row : summary.labels) shares[row.label] = row.share;
  return shares;
}

TEST(Summary, TakesPercentilesByNearestRank) {
  Profile profile;
  for (std::int64_t i = 0; i < 40; ++i) add_zone(profile, "a", 100 * i, 100 * i + 1 + i * 7 % 40);
  const LabelSummary row = must(summarize(profile)).labels.at(0);
  EXPECT_EQ(row.count, 40);
  EXPECT_EQ(row.total, 820);
  EXPECT_EQ(row.median, 20);
  EXPECT_EQ(row.p95, 38);
}

TEST(Summary, GivesEachGapItsCause) {
  Profile profile;
  add_zone(profile, "a", 0, 10);
  add_zone(profile, "a", 13, 20);
  add_zone(profile, "a", 100, 110).submission = 2;
  add_zone(profile, "a", 115, 120).submission = 3;
  profile.submissions = {{2, 80}, {3, 90}};
  const IdleTime idle = must(summarize(profile)).idle;
  EXPECT_EQ(idle.within_submissions, 3);
  EXPECT_EQ(idle.waiting_for_host, 60);
  EXPECT_EQ(idle.between_submissions, 25);
}

TEST(Summary, MatchesACountOfEveryNanosecond) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const Profile profile = random_dispatches(seed, 10 << seed);
    std::map<std::string, double> owned;
    std::int64_t busy = 0, most = 0;
    for (std::int64_t now = -500; now < 560; ++now) {
      const auto runs = [&](const Zone& zone) { return zone.start <= now && now < zone.end; };
      const std::int64_t running = std::ranges::count_if(profile.zones, runs);
      busy += running > 0;
      most = std::max(most, running);
      for (const Zone& zone : profile.zones) {
        if (runs(zone)) owned[profile.labels[zone.label]] += 1 / static_cast<double>(running);
      }
    }
    const ProfileSummary summary = must(summarize(profile));
    EXPECT_EQ(summary.busy, busy);
    EXPECT_EQ(summary.concurrency, most);
    for (const auto& [label, share] : shares_of(summary)) {
      EXPECT_NEAR(share, owned[label] / static_cast<double>(busy), 1e-9) << label;
    }
    EXPECT_TRUE(std::ranges::is_sorted(summary.labels, std::greater{}, &LabelSummary::share));
  }
}

TEST(Summary, GivesALevelOnlyWhatNoCommandCovers) {
  Profile profile;
  add_zone(profile, "level", 0, 100, ZoneKind::level);
  add_zone(profile, "a", 0, 50);
  add_zone(profile, "b", 50, 75, ZoneKind::copy, Track::transfer_queue);
  add_zone(profile, "a", 0, 50, ZoneKind::work, Track::worker);
  add_zone(profile, "frame", -10, 200, ZoneKind::scope);
  add_zone(profile, "host", -50, 300, ZoneKind::wait, Track::thread);
  const ProfileSummary summary = must(summarize(profile));
  EXPECT_EQ(summary.labels.size(), 5);
  EXPECT_EQ(shares_of(summary),
            (std::map<std::string, double>{
                {"a", 0.5}, {"b", 0.25}, {"level", 0.25}, {"frame", 0}, {"host", 0}}));
  EXPECT_EQ(summary.span, 100);
  EXPECT_EQ(summary.concurrency, 1);
}

TEST(Summary, HasNoShareWithoutBusyTime) {
  Profile profile;
  EXPECT_TRUE(must(summarize(profile)).labels.empty());
  add_zone(profile, "a", 5, 5);
  EXPECT_EQ(must(summarize(profile)).labels.at(0).share, 0);
}

TEST(Summary, RefusesImpossibleZones) {
  Profile profile;
  add_zone(profile, "a", 7, 6);
  EXPECT_ERROR(summarize(profile), invalid_argument, "zone 0", 7, 6);
  profile.zones[0] = {.scope = 9};
  EXPECT_ERROR(assign_lanes(profile), invalid_argument, "zone 0", "label 9");
  profile.zones[0] = {.start = INT64_MIN, .end = INT64_MAX};
  EXPECT_ERROR(summarize(profile), invalid_argument, "zone 0");
}

TEST(Merge, RenumbersLabelsAndKeepsEachNoteOnce) {
  Profile all, first{.mode = ProfileMode::isolated, .notes = {"why"}, .dropped = 2};
  Profile second = first;
  add_zone(first, "a", 0, 1);
  add_zone(first, "b", 1, 2);
  add_zone(second, "c", 2, 3).scope = 1;
  add_zone(second, "a", 3, 4);
  second.statistics.push_back({.label = 0});
  must(merge(all, first));
  must(merge(all, second));
  EXPECT_EQ(all.mode, ProfileMode::isolated);
  EXPECT_THAT(all.labels, testing::ElementsAre("a", "b", "c"));
  EXPECT_THAT(all.notes, testing::ElementsAre("why"));
  EXPECT_EQ(all.zones.at(2).label, 2);
  EXPECT_EQ(all.zones.at(2).scope, 0);
  EXPECT_EQ(all.zones.at(3).label, 0);
  EXPECT_EQ(all.zones.at(3).scope, kNoIndex);
  EXPECT_EQ(all.statistics.at(0).label, 2);
  EXPECT_EQ(all.dropped, 4);

  second.statistics[0].label = 5;
  EXPECT_ERROR(merge(all, second), invalid_argument, "label 5");
  EXPECT_ERROR(merge(all, all), invalid_argument, "itself");
  EXPECT_EQ(all.zones.size(), 4);
}

TEST(Merge, KeepsEachLabelOnceOverManyProfiles) {
  Profile all;
  for (std::uint32_t frame = 0; frame < 300; ++frame) {
    if (frame == 100) all.labels.emplace_back("frame 200");
    const std::string label = "frame " + std::to_string(frame);
    must(merge(all, {.labels = {"common", label}, .zones = {{.label = 1}, {.label = 0}}}));
    ASSERT_EQ(all.labels.at(all.zones.end()[-2].label), label);
    ASSERT_EQ(all.zones.back().label, 0);
  }
  EXPECT_EQ(all.labels.size(), 301);
}

}  // namespace
}  // namespace halyard::test
