#include <algorithm>

#include "conformance/profiling/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_PROFILING_SUITE(ProfileModes);

TEST_P(ProfileModes, IsolatedKeepsEveryKindOfCommandApart) {
  Graph graph;
  for (int i = 0; i < 4; ++i) {
    step(graph, "step", zeroed("state", 64 << 10));
    graph.fill(zeroed("filled", 64 << 10), 1, {.label = "fill"});
    graph.copy(zeroed("from", 64 << 10), zeroed("to", 64 << 10), {.label = "copy"});
  }
  for (const bool compiled : {false, true}) {
    Profile found = profile(graph, ProfileMode::isolated, compiled);
    EXPECT_EQ(found.mode, ProfileMode::isolated);
    EXPECT_EQ(labels_of(found, ZoneKind::dispatch), (LabelCounts{{"step", 4}}));
    EXPECT_EQ(labels_of(found, ZoneKind::fill), (LabelCounts{{"fill", 4}}));
    EXPECT_EQ(labels_of(found, ZoneKind::copy), (LabelCounts{{"copy", 4}}));
    std::erase_if(found.zones, [](const Zone& zone) { return zone.track == Track::worker; });
    EXPECT_TRUE(never_overlap(found.zones));
  }
}

TEST_P(ProfileModes, LevelsTimesEachLevelAndNamesOneOfOneCommand) {
  const Buffer left = zeroed("left", 256);
  const Buffer right = zeroed("right", 256);
  Graph graph;
  for (int level = 0; level < 2; ++level) {
    step(graph, "left", left);
    step(graph, "right", right);
  }
  combine(graph, left, right, zeroed("both", 256), 1);
  const Profile found = profile(graph, ProfileMode::levels);
  EXPECT_EQ(found.mode, ProfileMode::levels);
  EXPECT_EQ(labels_of(found, ZoneKind::dispatch), (LabelCounts{{"combine", 1}}));
  const Zones levels = zones_of(found, ZoneKind::level);
  ASSERT_EQ(levels.size(), 2U);
  for (const Zone& level : levels) {
    EXPECT_EQ(level.mode, ProfileMode::levels);
    EXPECT_LE(level.end, zone_named(found, "combine").start);
  }
  if (barriers_between(2) != 0) {
    EXPECT_TRUE(never_overlap(levels));
  }
}

TEST_P(ProfileModes, OverlapAndLevelsAddNoBarrier) {
  Graph graph;
  for (const Buffer& state : {zeroed("a", 4), zeroed("b", 4), zeroed("c", 4)}) {
    for (int i = 0; i < 3; ++i) step(graph, "step", state);
  }
  const std::uint64_t barriers = must(device_.compile(graph)).counters().barriers;
  for (const ProfileMode mode : {ProfileMode::overlap, ProfileMode::levels}) {
    const Profiler timer = profiler(mode);
    if (timer.mode() != mode) continue;
    EXPECT_EQ(must(device_.compile(graph, {.profiler = timer})).counters().barriers, barriers);
  }
}

TEST_P(ProfileModes, OverlapIsKeptWhereTheDeviceHasAShaderClock) {
  for (const std::string_view needed : {capability::shader_clock, capability::buffer_address,
                                        capability::int64, capability::int64_atomics}) {
    SKIP_WITHOUT(needed);
  }
  Graph graph;
  step(graph, "step", zeroed("state", 4));
  const Profile found = profile(graph, ProfileMode::overlap);
  EXPECT_EQ(found.notes, std::vector<std::string>());
  EXPECT_EQ(zone_named(found, "step").mode, ProfileMode::overlap);
}

TEST_P(ProfileModes, OverlapFallsBackOpenlyWithoutTheShaderClock) {
  SKIP_WITHOUT(capability::shader_clock);
  reopen({.disable = {"shader-clock"}});
  Graph graph;
  step(graph, "left", zeroed("left", 4));
  step(graph, "right", zeroed("right", 4));
  const Profile found = profile(graph, ProfileMode::overlap);
  EXPECT_EQ(found.mode, ProfileMode::isolated);
  ASSERT_FALSE(found.notes.empty());
  EXPECT_TRUE(found.notes[0].contains("shader-clock")) << found.notes[0];
  EXPECT_EQ(zone_named(found, "left").mode, ProfileMode::isolated);
  EXPECT_EQ(zone_named(found, "right").mode, ProfileMode::isolated);
  EXPECT_TRUE(never_overlap(found.zones));
}

}  // namespace
}  // namespace halyard::test
