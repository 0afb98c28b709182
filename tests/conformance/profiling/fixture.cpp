#include "conformance/profiling/fixture.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>

namespace halyard::test {
namespace {

/// Room for a calibration's error. That of a wrong clock is far larger.
constexpr std::int64_t kCalibrationSlackNs = 2'000'000;

std::int64_t steady_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

std::string name_of(ProfileMode mode) {
  constexpr std::array kNames{"overlap", "levels", "isolated"};
  return kNames.at(static_cast<std::size_t>(mode));
}

Zones zones_of(const Profile& profile, ZoneKind kind) {
  Zones zones;
  std::ranges::copy_if(profile.zones, std::back_inserter(zones),
                       [&](const Zone& zone) { return zone.kind == kind; });
  return zones;
}

Zone zone_named(const Profile& profile, std::string_view label, ZoneKind kind) {
  Zones zones = zones_of(profile, kind);
  std::erase_if(zones, [&](const Zone& zone) { return profile.labels.at(zone.label) != label; });
  if (zones.size() != 1) {
    throw std::runtime_error(std::to_string(zones.size()) + " zones are named " +
                             std::string(label));
  }
  return zones[0];
}

LabelCounts labels_of(const Profile& profile, ZoneKind kind) {
  LabelCounts counts;
  for (const Zone& zone : zones_of(profile, kind)) ++counts[profile.labels.at(zone.label)];
  return counts;
}

testing::AssertionResult never_overlap(Zones zones) {
  std::ranges::sort(zones, {}, [](const Zone& zone) { return std::pair(zone.start, zone.end); });
  const auto first = std::ranges::adjacent_find(
      zones, [](const Zone& earlier, const Zone& later) { return earlier.end > later.start; });
  if (first == zones.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "command " << first[0].command << " ends " << first[0].end - first[1].start
         << " ns after command " << first[1].command << " starts";
}

Profile profile_of(const Profiler& profiler, const std::function<void()>& work) {
  const std::int64_t before = steady_now();
  work();
  const std::int64_t after = steady_now();
  Profile profile = must(profiler.collect());
  EXPECT_EQ(profile.dropped, 0U);
  EXPECT_EQ(profile.mode, profiler.mode());
  for (const Zone& zone : profile.zones) {
    SCOPED_TRACE(profile.labels.at(zone.label));
    EXPECT_GE(zone.start, before - kCalibrationSlackNs);
    EXPECT_LE(zone.start, zone.end);
    EXPECT_LE(zone.end, after + kCalibrationSlackNs);
  }
  return profile;
}

void ProfilingConformance::SetUp() {
  Conformance::SetUp();
  if (IsSkipped()) return;
  SKIP_WITHOUT(capability::profiling);
}

void ProfilingConformance::TearDown() {
  stepper_ = {};
  Conformance::TearDown();
}

Profiler ProfilingConformance::profiler(ProfileMode mode) const {
  return must(device_.create_profiler({.mode = mode, .host_zones = false}));
}

Profile ProfilingConformance::profile(const Graph& graph, ProfileMode mode, bool compiled) const {
  const Profiler timer = profiler(mode);
  const Program program = compiled ? must(device_.compile(graph, {.profiler = timer})) : Program();
  return profile_of(timer, [&] {
    must(must(compiled ? device_.submit(program) : device_.submit(graph, {}, {.profiler = timer}))
             .wait());
  });
}

void ProfilingConformance::step(Graph& graph, std::string_view label, const Range& state,
                                std::uint32_t salt) {
  if (!stepper_) stepper_ = kernel("advance");
  graph.dispatch(
      stepper_,
      {.label = label, .groups = groups_over(state), .bind = {state}, .push = bytes_of(salt)});
}

}  // namespace halyard::test
