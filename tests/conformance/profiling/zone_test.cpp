#include <algorithm>
#include <cmath>

#include "conformance/profiling/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_PROFILING_SUITE(ProfiledZones);

TEST_P(ProfiledZones, AreOneForEachDispatchAndFollowItsDependencies) {
  const Buffer left = zeroed("left", 4096);
  const Buffer right = zeroed("right", 4);
  const Buffer both = zeroed("both", 256);
  Graph graph;
  step(graph, "left 1", left);
  step(graph, "left 2", left);
  // One group each, which a backend may fuse.
  step(graph, "right 1", right);
  step(graph, "right 2", right);
  step(graph, "right 3", right);
  combine(graph, left, right, both, 1);
  for (const ProfileMode mode : kModesOfDispatches) {
    for (const bool compiled : {false, true}) {
      SCOPED_TRACE(name_of(mode) + (compiled ? ", compiled" : ", once"));
      const Profile found = profile(graph, mode, compiled);
      Zones zones = zones_of(found, ZoneKind::dispatch);
      ASSERT_EQ(zones.size(), 6U);
      std::ranges::sort(zones, {}, &Zone::command);
      std::string labels;
      for (std::uint32_t command = 0; command < zones.size(); ++command) {
        const Zone& zone = zones[command];
        labels += found.labels.at(zone.label) + ", ";
        EXPECT_EQ(zone.command, command);
        EXPECT_EQ(zone.submission, 1U);
        EXPECT_EQ(zone.track, Track::main_queue);
        EXPECT_EQ(zone.mode, found.mode);
      }
      EXPECT_EQ(labels, "left 1, left 2, right 1, right 2, right 3, combine, ");
      for (const auto& [earlier, later] : {std::pair{0, 1}, {1, 5}, {2, 3}, {3, 4}, {4, 5}}) {
        EXPECT_LE(zones[earlier].end, zones[later].start) << earlier << " and " << later;
      }
    }
  }
}

TEST_P(ProfiledZones, ComeFromEverySubmissionOfAProgramThatIsStillReplayed) {
  constexpr int kInFlight = 4;
  constexpr int kSubmissions = 40;
  for (const ProfileMode mode : kModesOfDispatches) {
    SCOPED_TRACE(name_of(mode));
    const Buffer state = zeroed("state", 4);
    Graph graph;
    step(graph, "first", state, 1);
    step(graph, "second", state, 2);
    const Profiler timer = profiler(mode);
    const Program program =
        must(device_.compile(graph, {.max_recordings = kInFlight, .profiler = timer}));
    const Profile found = profile_of(timer, [&] {
      for (int i = 0; i < kSubmissions; ++i) must(device_.submit(program));
      must(device_.wait_idle());
    });
    // Timing in overlap mode may take a second recording beside each.
    EXPECT_LE(program.counters().recordings, 2U * kInFlight);

    std::uint32_t expected = 0;
    for (int i = 0; i < kSubmissions; ++i) expected = (((expected * 3) + 1) * 3) + 2;
    EXPECT_EQ(words_in(state), Words{expected});
    Zones zones = zones_of(found, ZoneKind::dispatch);
    ASSERT_EQ(zones.size(), 2U * kSubmissions);
    std::ranges::sort(zones, {},
                      [](const Zone& it) { return std::pair(it.submission, it.command); });
    for (std::size_t index = 0; index < zones.size(); ++index) {
      EXPECT_EQ(zones[index].submission, (index / 2) + 1);
      EXPECT_EQ(zones[index].command, index % 2);
      if (index == 0) continue;
      EXPECT_LE(zones[index - 1].end, zones[index].start) << index;
    }
    EXPECT_TRUE(must(timer.collect()).zones.empty());
  }
}

TEST_P(ProfiledZones, ComeFromAProgramWhoseSlotsChange) {
  for (const ProfileMode mode : kModesOfDispatches) {
    SCOPED_TRACE(name_of(mode));
    Graph graph;
    const Slot slot = graph.slot("state", 4);
    step(graph, "step", slot, 2);
    const Profiler timer = profiler(mode);
    const Program program = must(device_.compile(graph, {.max_recordings = 2, .profiler = timer}));
    std::vector<Buffer> states;
    const Profile found = profile_of(timer, [&] {
      for (std::uint32_t i = 0; i < 6; ++i) {
        must(device_.submit(program, {{slot, states.emplace_back(holding("state", Words{i}))}}));
      }
      must(device_.wait_idle());
    });
    EXPECT_EQ(labels_of(found, ZoneKind::dispatch), (LabelCounts{{"step", 6}}));
    for (std::uint32_t i = 0; i < 6; ++i) EXPECT_EQ(words_in(states[i]), Words{(3 * i) + 2});
  }
}

TEST_P(ProfiledZones, AreNotLostAmongThousands) {
  constexpr std::uint32_t kWords = 50;
  const Buffer words = zeroed("words", std::uint64_t{kWords} * alignment());
  Graph graph;
  for (std::uint64_t i = 0; i < 1200; ++i)
    step(graph, "step", words.slice(i % kWords * alignment(), 4));
  const Profile found = profile(graph, ProfileMode::overlap);
  EXPECT_EQ(labels_of(found, ZoneKind::dispatch), (LabelCounts{{"step", 1200}}));
}

TEST_P(ProfiledZones, CoverIndirectDispatches) {
  SKIP_WITHOUT(capability::indirect_dispatch);
  for (const ProfileMode mode : kModesOfDispatches) {
    SCOPED_TRACE(name_of(mode));
    const Buffer state = zeroed("state", 4ULL * 4 * kGroupSize);
    Graph graph;
    const Range counts = graph.transient("counts", 12);
    graph.dispatch(kernel("choose_groups"), {.bind = {holding("seed", Words{3}), counts}});
    graph.dispatch(kernel("advance"),
                   {.indirect = counts, .bind = {state}, .push = bytes_of(std::uint32_t{7})});
    const Profile found = profile(graph, mode);
    EXPECT_LE(zone_named(found, "choose_groups").end, zone_named(found, "advance").start);
    EXPECT_EQ(std::ranges::count(words_in(state), 7U), 3 * kGroupSize);
  }
}

TEST_P(ProfiledZones, CoverDispatchesThatReturnEarlyOrDoNothing) {
  const Buffer source = holding("source", Words{1});
  const Buffer result = zeroed("result", 4);
  Graph graph;
  // All but one of its invocations return at once.
  graph.dispatch(
      kernel("combine"),
      {.groups = {300}, .bind = {source, source, result}, .push = bytes_of(std::uint32_t{5})});
  graph.dispatch(kernel("idle"), {});
  for (const ProfileMode mode : kModesOfDispatches) {
    EXPECT_EQ(labels_of(profile(graph, mode), ZoneKind::dispatch),
              (LabelCounts{{"combine", 1}, {"idle", 1}}))
        << name_of(mode);
    EXPECT_EQ(words_in(result), Words{37});
  }
}

// Short dispatches on either side read the clock too, each within its zone. That bounds from below
// the host's time for any reading between them, whatever the clock's unit and origin are.
TEST_P(ProfiledZones, EndWithTheLastInvocation) {
  SKIP_WITHOUT(capability::shader_clock);
  constexpr std::uint32_t kGroups = 5;
  const Kernel linger = kernel("linger");
  for (const std::uint32_t chosen : {0U, kGroupSize - 1, (3 * kGroupSize) + 37}) {
    const Buffer state = zeroed("state", 40);
    Graph graph;
    const auto add = [&](std::string_view label, std::uint32_t groups, const Words& push) {
      graph.dispatch(linger,
                     {.label = label, .groups = {groups}, .bind = {state}, .push = bytes_of(push)});
    };
    add("before", 1, {0, 0, 0});
    add("late", kGroups, {1, chosen, 60'000});
    add("after", 1, {2, 0, 0});
    const Profile found = profile(graph, ProfileMode::overlap);
    const Words words = words_in(state);
    ASSERT_EQ(words[8], 60'000U);
    const auto ticks = [&](std::size_t slot) {
      return words[2 * slot] | std::uint64_t{words[(2 * slot) + 1]} << 32;
    };
    // A clock of 32 bits may have wrapped.
    const std::uint64_t mask = ticks(0) <= UINT32_MAX ? UINT32_MAX : UINT64_MAX;
    const double share = static_cast<double>((ticks(1) - ticks(0)) & mask) /
                         static_cast<double>((ticks(2) - ticks(0)) & mask);
    const std::int64_t origin = zone_named(found, "before").start;
    const auto between = static_cast<double>(zone_named(found, "after").start - origin);
    EXPECT_GE(zone_named(found, "late").end - origin, std::llround(share * between) - 2)
        << "invocation " << chosen << " in mode " << name_of(found.mode);
  }
}

TEST_P(ProfiledZones, LeaveTheResultsAsTheyAreWithoutThem) {
  const auto results = [&](const std::function<void(const Graph&)>& submit) {
    Words words(1000);
    for (std::uint32_t i = 0; i < words.size(); ++i) words[i] = i * i;
    const Buffer state = holding("state", words);
    const Buffer result = zeroed("result", 4000);
    Graph graph;
    step(graph, "step", state, 9);
    graph.dispatch(kernel("reverse", {{"words", 500U}}), {.bind = {state}});
    graph.fill(state.slice(40, 8), 77);
    combine(graph, state, state.slice(0, 28), result, 3);
    // These take all the push constants that every device has, and none.
    graph.dispatch(kernel("echo_push"),
                   {.bind = {result}, .push = bytes_of(std::span(words).first(32))});
    graph.dispatch(kernel("unqualified"), {.groups = groups_over(state), .bind = {result, state}});
    submit(graph);
    return words_in(state);
  };
  const Words expected = results([&](const Graph& graph) { run(graph); });
  for (const ProfileMode mode : kProfileModes) {
    for (const bool compiled : {false, true}) {
      EXPECT_EQ(results([&](const Graph& graph) { profile(graph, mode, compiled); }), expected)
          << name_of(mode);
    }
  }
}

TEST_P(ProfiledZones, SayWhichScopesTheyAreIn) {
  const Buffer left = zeroed("left", 256);
  const Buffer right = zeroed("right", 256);
  Graph graph;
  graph.begin_scope("outer");
  graph.begin_scope("inner");
  step(graph, "first", left);
  step(graph, "second", left);
  graph.end_scope();
  step(graph, "beside", right);
  graph.end_scope();
  step(graph, "outside", right);
  for (const ProfileMode mode : kModesOfDispatches) {
    SCOPED_TRACE(name_of(mode));
    const Profile found = profile(graph, mode);
    const Zone first = zone_named(found, "first");
    const Zone second = zone_named(found, "second");
    const Zone beside = zone_named(found, "beside");
    EXPECT_EQ(found.labels.at(first.scope), "outer/inner");
    EXPECT_EQ(found.labels.at(second.scope), "outer/inner");
    EXPECT_EQ(found.labels.at(beside.scope), "outer");
    EXPECT_EQ(zone_named(found, "outside").scope, kNoIndex);

    const Zone inner = zone_named(found, "inner", ZoneKind::scope);
    EXPECT_EQ(inner.start, first.start);
    EXPECT_EQ(inner.end, second.end);
    const Zone outer = zone_named(found, "outer", ZoneKind::scope);
    EXPECT_EQ(outer.start, std::min(first.start, beside.start));
    EXPECT_EQ(outer.end, std::max(second.end, beside.end));
  }
}

TEST_P(ProfiledZones, OfUploadsAndReadsAreOnTheirQueue) {
  const Words words(10'000, 5);
  const Buffer target = zeroed("target", 40'000);
  for (const ProfileMode mode : kProfileModes) {
    for (const Queue queue : {Queue::main, Queue::transfer}) {
      SCOPED_TRACE(name_of(mode));
      const Profiler timer = profiler(mode);
      Words back(words.size());
      const Profile found = profile_of(timer, [&] {
        must(device_.upload(target, bytes_of(words), {.queue = queue, .profiler = timer}));
        must(device_.read(target, writable_bytes_of(back), {.profiler = timer}));
        must(device_.wait_idle());
      });
      EXPECT_SAME(back, words);
      Zones copies = zones_of(found, ZoneKind::copy);
      ASSERT_EQ(copies.size(), 2U);
      std::ranges::sort(copies, {}, &Zone::submission);
      const bool apart = queue == Queue::transfer && device_.info().has(capability::transfer_queue);
      EXPECT_EQ(copies[0].track, apart ? Track::transfer_queue : Track::main_queue);
      EXPECT_EQ(copies[1].track, Track::main_queue);
    }
  }
}

TEST_P(ProfiledZones, OfWorkersMakeUpEachCommandAndKeepToTheirLanes) {
  SKIP_WITHOUT(capability::host_code);
  Graph graph;
  for (const Buffer& state : {zeroed("large", 4 << 20), zeroed("small", 4)}) {
    for (int i = 0; i < 3; ++i) step(graph, "step", state);
  }
  const Profile found = profile(graph, ProfileMode::overlap);
  EXPECT_EQ(found.mode, ProfileMode::overlap);
  std::vector<Zones> lanes(must(device_.workers()).size());
  std::map<std::uint32_t, Zones> shares;
  for (const Zone& zone : zones_of(found, ZoneKind::work)) {
    EXPECT_EQ(zone.track, Track::worker);
    lanes.at(zone.track_index).push_back(zone);
    shares[zone.command].push_back(zone);
  }
  for (const Zones& lane : lanes) EXPECT_TRUE(never_overlap(lane));
  ASSERT_EQ(shares.size(), 6U);
  for (const Zone& dispatch : zones_of(found, ZoneKind::dispatch)) {
    const Zones& parts = shares.at(dispatch.command);
    EXPECT_EQ(std::ranges::min(parts, {}, &Zone::start).start, dispatch.start);
    EXPECT_EQ(std::ranges::max(parts, {}, &Zone::end).end, dispatch.end);
  }
}

}  // namespace
}  // namespace halyard::test
