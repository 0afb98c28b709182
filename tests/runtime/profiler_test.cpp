#include <gmock/gmock.h>

#include <chrono>
#include <utility>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FakeProfiling : public OnFake {
 protected:
  void SetUp() override {
    fake_.capabilities.insert(fake_.capabilities.end(), {"profiling", "int64"});
    reopen();
  }

  void give_shaders(std::function<std::uint64_t(std::uint64_t)> clock) {
    fake_.clock.shader_clock = std::move(clock);
    fake_.capabilities.push_back("shader-clock");
    reopen();
  }

  Profiler profiler(ProfileMode mode, std::uint64_t max_zones = 1000) const {
    return must(
        device_.create_profiler({.mode = mode, .max_zones = max_zones, .host_zones = false}));
  }

  Kernel timed_kernel(std::uint32_t push_size = 0) const {
    static constexpr std::array<std::uint32_t, 2> kCode{1, 2};
    return must(device_.create_kernel(
        {.label = "step",
         .raw = EntryPoint{.push_size = push_size,
                           .variants = {{.format = "spirv", .code = bytes_of(kCode).first(4)}},
                           .timed_variants = {{.format = "spirv", .code = bytes_of(kCode)}}}}));
  }

  /// Two independent dispatches, the second with a large grid.
  Graph two_dispatches() const {
    Graph graph;
    graph.dispatch(timed_kernel(), {.label = "small"});
    graph.dispatch(timed_kernel(), {.label = "large", .groups = {1000}});
    return graph;
  }

  Profile run(const Graph& graph, const Profiler& with) const {
    must(must(device_.submit(graph, {}, {.profiler = with})).wait());
    return must(with.collect());
  }

  static std::vector<std::string> labels_of(const Profile& profile) {
    std::vector<std::string> labels;
    labels.reserve(profile.zones.size());
    for (const Zone& zone : profile.zones) {
      labels.push_back((zone.scope == kNoIndex ? "" : profile.labels[zone.scope] + ": ") +
                       profile.labels[zone.label]);
    }
    return labels;
  }
};

TEST_F(FakeProfiling, ACounterThatWrapsInsideAZoneStillGivesItsLength) {
  const Profiler isolated = profiler(ProfileMode::isolated);
  const Graph graph = two_dispatches();
  fake_.clock.next_start = (std::uint64_t{1} << 36) - 5;
  const auto before = std::chrono::steady_clock::now().time_since_epoch();
  const Profile profile = run(graph, isolated);
  ASSERT_THAT(labels_of(profile), ElementsAre("small", "large"));
  EXPECT_EQ(profile.zones[0].duration(), 781);
  EXPECT_EQ(profile.zones[1].duration(), 781);
  EXPECT_GE(profile.zones[0].start, std::chrono::nanoseconds(before).count());
  EXPECT_NEAR(static_cast<double>(profile.zones[1].start - profile.zones[0].end), 0.5, 0.5);
}

TEST_F(FakeProfiling, AShaderClockWithItsOwnUnitAndOriginIsCalibrated) {
  give_shaders([](std::uint64_t ticks) { return (ticks * 3) + (std::uint64_t{1} << 50); });
  const Profiler overlap = profiler(ProfileMode::overlap);
  for (int round = 0; round < 2; ++round) {
    const Profile profile = run(two_dispatches(), overlap);
    ASSERT_THAT(labels_of(profile), ElementsAre("small", "large"));
    for (const Zone& zone : profile.zones) {
      EXPECT_EQ(zone.mode, ProfileMode::overlap);
      EXPECT_NEAR(static_cast<double>(zone.duration()), 781, 8);
    }
  }
}

/// The shader clock has 32 bits.
class NarrowShaderClock : public FakeProfiling {
 protected:
  static constexpr std::uint64_t kWrap = std::uint64_t{1} << 32;

  void SetUp() override {
    FakeProfiling::SetUp();
    give_shaders([this](std::uint64_t ticks) {
      if (next_reading_ != 0) ahead_ = std::exchange(next_reading_, 0) - ticks;
      return (ticks + ahead_) % kWrap;
    });
  }

  /// Of two dispatches, the first of which starts as the clock reads `start`.
  Profile run_from(std::uint64_t start) {
    const FakeClock asked = std::exchange(fake_.clock, {});
    fake_.clock.shader_clock = asked.shader_clock;
    const Profiler overlap = profiler(ProfileMode::overlap);  // Its calibration has no pauses.
    fake_.clock = asked;
    next_reading_ = start;
    return run(two_dispatches(), overlap);
  }

  /// Within the 1% that calibration may be out by.
  void expect_true_times(const Profile& profile) const {
    const FakeClock& clock = fake_.clock;
    const auto near = [&](std::uint64_t ticks) {
      const double nanoseconds = static_cast<double>(ticks) * clock.info.tick_ns;
      return testing::DoubleNear(nanoseconds, nanoseconds / 100);
    };
    EXPECT_EQ(profile.dropped, 0U);
    EXPECT_THAT(profile.notes, ElementsAre());
    ASSERT_THAT(labels_of(profile), ElementsAre("small", "large"));
    for (const Zone& zone : profile.zones) {
      EXPECT_EQ(zone.mode, ProfileMode::overlap);
      EXPECT_THAT(static_cast<double>(zone.duration()), near(clock.command_ticks));
    }
    EXPECT_THAT(static_cast<double>(profile.zones[1].start - profile.zones[0].start),
                near(clock.command_ticks + clock.pause_ticks));
  }

 private:
  std::uint64_t ahead_ = 123'456'789;
  std::uint64_t next_reading_ = 0;
};

TEST_F(NarrowShaderClock, MayWrapAnywhereAmongTheGroupsOfADispatch) {
  fake_.clock.groups = 5;
  fake_.clock.command_ticks = 150;
  for (const std::uint64_t boundary : {kWrap / 2, kWrap}) {
    for (std::uint64_t before = 1; before < 300; before += 20) {
      SCOPED_TRACE(boundary - before);
      expect_true_times(run_from(boundary - before));
    }
  }
}

TEST_F(NarrowShaderClock, IsFollowedThroughASubmissionThatOutlastsIt) {
  fake_.clock.groups = 5;
  fake_.clock.command_ticks = kWrap * 2 / 5;
  fake_.clock.pause_ticks = kWrap * 3 / 5;
  for (std::uint64_t start = 1; start < kWrap; start += kWrap / 16) {
    SCOPED_TRACE(start);
    expect_true_times(run_from(start));
  }
}

TEST_F(NarrowShaderClock, DropsAndDoesNotMisplaceWhatFollowsAWrapThatWentUnseen) {
  for (const std::uint64_t pause : {kWrap * 9 / 10, kWrap * 31 / 32, kWrap * 5 / 4, kWrap * 3}) {
    fake_.clock.pause_ticks = pause;
    const Profile profile = run_from(1);
    EXPECT_EQ(profile.zones.size(), 0U);
    EXPECT_EQ(profile.dropped, 2U);
    EXPECT_THAT(profile.notes, ElementsAre(HasSubstr("wrapped")));
  }
}

TEST_F(NarrowShaderClock, DropsAndDoesNotShortenADispatchThatSeesOneHalfOfItTwice) {
  fake_.clock.groups = 100;
  fake_.clock.command_ticks = kWrap * 3 / 4;
  const Profile profile = run_from(kWrap * 3 / 8);
  EXPECT_THAT(labels_of(profile), testing::Not(testing::Contains("small")));
  EXPECT_EQ(profile.zones.size() + profile.dropped, 2U);
}

TEST_F(FakeProfiling, FallsBackToIsolationAndSaysWhy) {
  const Profiler without = profiler(ProfileMode::overlap);
  EXPECT_EQ(without.mode(), ProfileMode::isolated);
  EXPECT_THAT(must(without.collect()).notes, ElementsAre(HasSubstr("shader-clock")));
}

TEST_F(FakeProfiling, AKernelThatCannotTimeItselfIsolatesItsSubmission) {
  give_shaders([](std::uint64_t ticks) { return ticks; });
  const Profiler overlap = profiler(ProfileMode::overlap);
  fake_.clock.shader_clock = nullptr;
  Graph graph;
  graph.dispatch(timed_kernel(128), {.push = bytes_of(std::array<std::byte, 128>{})});
  const Profile profile = run(graph, overlap);
  EXPECT_THAT(profile.notes, ElementsAre(AllOf(HasSubstr("step"), HasSubstr("push constants"))));
  ASSERT_EQ(profile.zones.size(), 1U);
  EXPECT_EQ(profile.zones[0].mode, ProfileMode::isolated);
}

TEST_F(FakeProfiling, AProgramHasOneRecordingForEachSubmissionInFlightAndReplaysThem) {
  give_shaders([](std::uint64_t ticks) { return ticks; });
  const Profiler overlap = profiler(ProfileMode::overlap);
  const Program program =
      must(device_.compile(two_dispatches(), {.max_recordings = 3, .profiler = overlap}));
  for (int round = 0; round < 3; ++round) must(device_.submit(program));
  EXPECT_TRUE(must(overlap.collect()).zones.empty());
  EXPECT_GE(fake_.pending(Queue::main), 3U) << "collecting waited";

  for (int round = 3; round < 50; ++round) must(device_.submit(program));
  must(device_.wait_idle());
  const Profile profile = must(overlap.collect());
  EXPECT_EQ(program.counters().recordings, 3U);
  ASSERT_EQ(profile.zones.size(), 100U);
  for (std::size_t index = 0; index < profile.zones.size(); ++index) {
    EXPECT_EQ(profile.zones[index].submission, 1 + (index / 2));
    EXPECT_EQ(profile.zones[index].duration(), 781);
  }
}

TEST_F(FakeProfiling, ZonesThatAreNotCollectedAreDroppedOldestFirstAndCounted) {
  const Profiler small = profiler(ProfileMode::isolated, 10);
  const Graph graph = two_dispatches();
  for (int round = 0; round < 100; ++round) must(device_.submit(graph, {}, {.profiler = small}));
  must(device_.wait_idle());
  const Profile profile = must(small.collect());
  ASSERT_EQ(profile.zones.size(), 10U);
  EXPECT_EQ(profile.dropped, 190U);
  EXPECT_EQ(profile.zones.back().submission, 100U);
  EXPECT_EQ(must(small.collect()).dropped, 0U);
}

TEST_F(FakeProfiling, TheLabelsOfAOneShotsLevelCountTowardsTheBound) {
  const Profiler small = profiler(ProfileMode::levels, 30);
  const Graph graph = two_dispatches();
  for (int round = 0; round < 30; ++round) must(device_.submit(graph, {}, {.profiler = small}));
  must(device_.wait_idle());
  EXPECT_EQ(must(small.collect()).zones.size(), 10U);  // Each has two labels and its level's.
}

TEST_F(FakeProfiling, TimesAreReadBeforeAnUntimedSubmissionReusesTheirRecording) {
  const Profiler isolated = profiler(ProfileMode::isolated);
  const Graph graph = two_dispatches();
  must(device_.submit(graph, {}, {.profiler = isolated}));
  for (int round = 0; round < 10; ++round) must(must(device_.submit(graph)).wait());
  EXPECT_THAT(labels_of(must(isolated.collect())), ElementsAre("small", "large"));
}

TEST_F(FakeProfiling, AScopeSpansItsCommandsAndThoseOfTheScopesInIt) {
  const Buffer buffer = zeroed("buffer", 16);
  Graph graph;
  graph.begin_scope("outer");
  graph.fill(buffer, 1);
  graph.begin_scope("inner");
  graph.fill(buffer, 2, {.label = "again"});
  graph.end_scope();
  EXPECT_ERROR(graph.validate(), invalid_argument, "outer", "has not ended");
  graph.end_scope();

  const Profile profile = run(graph, profiler(ProfileMode::levels));
  ASSERT_THAT(labels_of(profile),
              ElementsAre("outer: fill", "outer/inner: again", "outer: inner", "outer"));
  EXPECT_EQ(profile.zones[2].start, profile.zones[1].start);
  EXPECT_EQ(profile.zones[3].start, profile.zones[0].start);
  EXPECT_EQ(profile.zones[3].end, profile.zones[1].end);
  graph.end_scope();
  EXPECT_ERROR(graph.validate(), invalid_argument, "no scope has begun");
}

TEST_F(FakeProfiling, WithoutCalibrationZonesFollowTheirSubmissionAndANoteSaysSo) {
  fake_.clock.calibrates = false;
  fake_.clock.next_start = 1000;
  const Profiler levels = profiler(ProfileMode::levels);
  const auto before = std::chrono::steady_clock::now().time_since_epoch();
  const Profile profile = run(two_dispatches(), levels);
  ASSERT_THAT(labels_of(profile), ElementsAre("level 0"));
  EXPECT_GE(profile.zones[0].start, std::chrono::nanoseconds(before).count());
  EXPECT_EQ(profile.zones[0].duration(), 1562);
  EXPECT_THAT(profile.notes, ElementsAre(HasSubstr("submitted")));
}

TEST_F(FakeProfiling, TimesThatCannotBeReadAreAnErrorAndAreCounted) {
  const Profiler isolated = profiler(ProfileMode::isolated);
  must(must(device_.submit(two_dispatches(), {}, {.profiler = isolated})).wait());
  fake_.fail("read_times", HALYARD_DRIVER_FAILURE);
  EXPECT_ERROR(isolated.collect(), driver_failure, FakeBackend::kComplaint);
  EXPECT_EQ(must(isolated.collect()).dropped, 2U);
}

TEST_F(FakeProfiling, TheHostsCallsAreZonesWhileAProfilerListens) {
  const Profiler listening = must(device_.create_profiler({.mode = ProfileMode::levels}));
  {
    const HostScope scope = listening.scope("frame");
    must(must(device_.submit(must(device_.compile(two_dispatches(), {.label = "pair"})))).wait());
  }
  const Profile profile = must(listening.collect());
  std::vector<ZoneKind> kinds;
  kinds.reserve(profile.zones.size());
  for (const Zone& zone : profile.zones) kinds.push_back(zone.kind);
  using enum ZoneKind;
  EXPECT_THAT(kinds, ElementsAre(build, compile, submit, wait, scope));
  EXPECT_THAT(labels_of(profile), ElementsAre("step", "pair", "pair", "wait", "frame"));
}

}  // namespace
}  // namespace halyard::test
