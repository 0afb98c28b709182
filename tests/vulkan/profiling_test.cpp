#include <chrono>
#include <thread>

#include "halyard/compiler.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

std::int64_t host_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class Queries : public ThroughShim {
 protected:
  Profiler profiler(ProfileMode mode) const {
    return must(device_.create_profiler({.mode = mode, .host_zones = false}));
  }

  /// Two chains of that many dispatches.
  Graph chains(std::uint32_t length) {
    Graph graph;
    for (const Buffer& state : {zeroed("left", 4), zeroed("right", 4)}) {
      for (std::uint32_t salt = 0; salt < length; ++salt) advance(graph, state, salt);
    }
    return graph;
  }

  /// Pauses on either side of the real submission, so that only a calibrated clock can tell when
  /// the work ran.
  void expect_calibrated_zones() {
    constexpr std::chrono::milliseconds kPause(20);
    constexpr std::int64_t kSlackNs = 2'000'000;
    const Profiler isolated = profiler(ProfileMode::isolated);
    const Program program = must(device_.compile(chains(2), {.profiler = isolated}));
    std::int64_t before = 0;
    shim().intercept = [&](std::string_view call) {
      if (call != "vkQueueSubmit2") return std::nullopt;
      std::this_thread::sleep_for(kPause);
      before = host_now();
      return std::nullopt;
    };
    run(program);
    const std::int64_t after = host_now();
    shim().intercept = {};
    std::this_thread::sleep_for(kPause);
    const Profile profile = must(isolated.collect());
    EXPECT_EQ(profile.notes, std::vector<std::string>());
    EXPECT_EQ(profile.zones.size(), 4U);
    for (const Zone& zone : profile.zones) {
      EXPECT_GE(zone.start, before - kSlackNs);
      EXPECT_LE(zone.end, after + kSlackNs);
    }
  }
};

TEST_F(Queries, AreNotMadeForWorkThatIsNotTimed) {
  device_ = must(open());
  const Graph graph = chains(3);
  const Tally calls = tally([&] {
    run(graph);
    run(must(device_.compile(graph)));
  });
  for (const auto& [name, times] : calls) {
    EXPECT_FALSE(name.contains("Query") || name.contains("Timestamp")) << name;
  }
  EXPECT_EQ(calls.at("vkCmdDispatch"), 12U);
}

TEST_F(Queries, AddNoBarrierToTimeLevels) {
  device_ = must(open());
  const Graph graph = chains(5);
  const Profiler levels = profiler(ProfileMode::levels);
  Tally plain = tally([&] { run(graph); });
  Tally timed = tally([&] { must(must(device_.submit(graph, {}, {.profiler = levels})).wait()); });
  EXPECT_EQ(timed["vkCmdPipelineBarrier2"], plain["vkCmdPipelineBarrier2"]);
  EXPECT_GT(timed["vkCmdWriteTimestamp2"], 5U);
  EXPECT_LE(timed["vkCmdWriteTimestamp2"], 10U);
}

TEST_F(Queries, GrowIntoMorePoolsAndAreResetOnTheHostForEachReplay) {
  device_ = must(open());
  const Profiler isolated = profiler(ProfileMode::isolated);
  Program program;
  const Tally first = tally([&] {
    program = must(device_.compile(chains(100), {.profiler = isolated}));
    run(program);
    EXPECT_EQ(must(isolated.collect()).zones.size(), 200U);
  });
  const std::uint64_t pools = first.at("vkCreateQueryPool");
  EXPECT_GT(pools, 1U);
  EXPECT_FALSE(first.contains("vkCmdResetQueryPool"));

  Tally replay = tally([&] {
    run(program);
    const Profile profile = must(isolated.collect());
    EXPECT_EQ(profile.zones.size(), 200U);
    EXPECT_EQ(profile.dropped, 0U);
  });
  for (const char* name : {"vkGetCalibratedTimestampsKHR", "vkGetCalibratedTimestampsEXT"}) {
    replay.erase(name);
  }
  Tally expected{{"vkQueueSubmit2", 1}, {"vkResetQueryPool", pools}};
  // On lavapipe, that call would wait for later submissions too.
  if (!device_.info().name.starts_with("llvmpipe")) expected["vkGetQueryPoolResults"] = pools;
  EXPECT_EQ(replay, expected);
}

TEST_F(Queries, MayFailToBeMadeAndThenBeMade) {
  device_ = must(open());
  const Profiler isolated = profiler(ProfileMode::isolated);
  const Graph graph = chains(40);
  int made = 0;
  shim().intercept = [&](std::string_view call) {
    return call == "vkCreateQueryPool" && ++made == 2 ? std::optional(VK_ERROR_OUT_OF_DEVICE_MEMORY)
                                                      : std::nullopt;
  };
  EXPECT_ERROR(device_.submit(graph, {}, {.profiler = isolated}), out_of_memory,
               "vkCreateQueryPool");
  must(must(device_.submit(graph, {}, {.profiler = isolated})).wait());
  EXPECT_EQ(must(isolated.collect()).zones.size(), 80U);
}

TEST_F(Queries, LandOnTheHostsClock) {
  device_ = must(open());
  expect_calibrated_zones();
}

TEST_F(Queries, OfFewBitsStillLandOnTheHostsClock) {
  shim().devices = {{.timestamp_bits = {36, 36}}};
  device_ = must(open());
  expect_calibrated_zones();
}

TEST_F(Queries, LandOnTheHostsClockWhereTheDriverCannotReadIt) {
  shim().calibrates_with_host = false;
  device_ = must(open());
  expect_calibrated_zones();
}

TEST_F(Queries, ArePlacedWithANoteWithoutCalibratedTimestamps) {
  shim().hidden = {"VK_KHR_calibrated_timestamps", "VK_EXT_calibrated_timestamps"};
  device_ = must(open());
  const Profiler isolated = profiler(ProfileMode::isolated);
  run(must(device_.compile(chains(2), {.profiler = isolated})));
  const Profile profile = must(isolated.collect());
  EXPECT_EQ(profile.zones.size(), 4U);
  ASSERT_EQ(profile.notes.size(), 1U);
  EXPECT_TRUE(profile.notes[0].contains("when they were submitted")) << profile.notes[0];
}

TEST_F(Queries, AreNotOfferedWithoutTimestamps) {
  shim().devices = {{.timestamp_bits = {0, 0}}};
  device_ = must(open());
  EXPECT_FALSE(device_.info().has(capability::profiling));
  EXPECT_FALSE(device_.info().has(capability::pipeline_statistics));
  EXPECT_ERROR(device_.create_profiler(), unsupported, "profiling");
}

TEST_F(Queries, TimeACopyEngineOnlyIfItHasTimestamps) {
  for (const std::uint32_t bits : {64, 0}) {
    close();
    shim().devices = {{.copy_engine = true, .timestamp_bits = {64, bits}}};
    device_ = must(open());
    const Profiler isolated = profiler(ProfileMode::isolated);
    const Buffer target = zeroed("target", 8);
    const Tally calls = tally([&] {
      const SubmitDesc desc{.queue = Queue::transfer, .profiler = isolated};
      must(must(device_.upload(target, bytes_of(Words{1, 2}), desc)).wait());
    });
    EXPECT_EQ(words_in(target), (Words{1, 2}));
    EXPECT_EQ(calls.contains("vkCmdWriteTimestamp2"), bits != 0);
    const Profile profile = must(isolated.collect());
    ASSERT_EQ(profile.zones.size(), bits != 0 ? 1U : 0U);
    EXPECT_EQ(profile.dropped, bits != 0 ? 0U : 1U);
    if (bits != 0) {
      EXPECT_EQ(profile.zones[0].track, Track::transfer_queue);
    }
  }
}

using ShaderClock = Queries;

// Lavapipe's has 32 bits of nanoseconds, so it wraps in this time, and most likely in a dispatch.
TEST_F(ShaderClock, LosesNoDispatchAsItWraps) {
  constexpr std::int64_t kWrapNs = std::int64_t{1} << 32;
  device_ = must(open());
  const Profiler overlap = profiler(ProfileMode::overlap);
  Graph graph;
  advance(graph, zeroed("state", 4 << 20), 1);
  const Program program = must(device_.compile(graph, {.profiler = overlap}));
  run(program);
  must(overlap.collect());
  for (const std::int64_t until = host_now() + kWrapNs; host_now() < until;) {
    run(program);
    const Profile profile = must(overlap.collect());
    ASSERT_EQ(profile.dropped, 0U);
    ASSERT_EQ(profile.zones.size(), 1U);
  }
}

using CodeStatistics = ThroughShim;

TEST_F(CodeStatistics, AreTheDriversFiguresForEachPart) {
  shim().devices = {{.code_statistics = true}};
  device_ = must(open());
  std::vector<std::pair<std::string, double>> found;
  for (const CodeStatistic& each : must(kernel("advance").statistics())) {
    found.emplace_back(each.part + " " + each.name, each.value);
    EXPECT_EQ(each.description, "made up");
  }
  EXPECT_EQ(found, (decltype(found){{"first registers", 40},
                                    {"first spills", 1},
                                    {"second slack", -3},
                                    {"second occupancy", 0.75}}));
}

class CommandLabels : public ThroughShim {
 protected:
  /// Those of two chains, each in a scope, which the planner interleaves.
  std::string of_two_chains(DeviceDesc desc = {.name = "vulkan"}) {
    close();
    device_ = must(open(std::move(desc)));
    const Buffer left = zeroed("left", 4);
    const Buffer right = zeroed("right", 4);
    Graph graph;
    graph.begin_scope("both");
    for (const auto& [name, word] : {std::pair{"left", left}, {"right", right}}) {
      graph.begin_scope(name);
      graph.fill(word, 1, {.label = "a"});
      graph.fill(word, 2, {.label = "b"});
      graph.end_scope();
    }
    graph.end_scope();
    graph.copy(left, right, {.label = "c"});
    must(device_.wait_idle());
    shim().labels.clear();
    run(graph);
    return shim().labels;
  }

  static DeviceDesc with_option(const char* value) {
    return {.name = "vulkan", .backends = {.options = {{"vulkan.labels", value}}}};
  }

  static constexpr const char* kNested = "both(left(a())right(a())left(b())right(b()))c()";
};

TEST_F(CommandLabels, AreGivenOnlyToAToolThatShowsThem) {
  shim().tool = VK_TOOL_PURPOSE_TRACING_BIT | VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT;
  EXPECT_EQ(of_two_chains(), kNested);
  shim().tool = VK_TOOL_PURPOSE_PROFILING_BIT;
  EXPECT_EQ(of_two_chains(), "");
}

TEST_F(CommandLabels, FollowTheOptionWhateverIsAttached) {
  shim().tool = VK_TOOL_PURPOSE_PROFILING_BIT;
  EXPECT_EQ(of_two_chains(with_option("1")), kNested);
  shim().tool = VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT;
  EXPECT_EQ(of_two_chains(with_option("0")), "");
  close();
  EXPECT_ERROR(open(with_option("yes")), unavailable, "vulkan.labels", "yes");
}

TEST_F(CommandLabels, OfAPassHoldThoseOfItsScopesAndDraws) {
  device_ = must(open(with_option("1")));
  const Bundle shaders =
      must(Bundle::from_bytes(must(compiler::pack({.sources = {{"dot.vert", R"(#version 450
        void main() { gl_Position = vec4(0, 0, 0, 1); })"}}}))
                                  .bytes));
  const RenderPipeline pipeline = must(device_.create_render_pipeline(
      {.vertex = {shaders}, .depth_stencil = {.format = Format::depth32float}}));
  const Texture depth =
      must(device_.create_texture({.format = Format::depth32float, .size = {4, 4}}));
  Graph graph;
  graph.begin_scope("frame");
  graph.begin_pass({.label = "pass", .depth_stencil = {.view = depth, .clear_depth = 1.0F}});
  graph.draw(pipeline, {.label = "a", .count = 3});
  graph.begin_scope("last");
  graph.draw(pipeline, {.label = "b", .count = 3});
  graph.end_scope();
  graph.end_pass();
  graph.end_scope();
  run(graph);
  shim().labels.clear();
  run(graph);
  EXPECT_EQ(shim().labels, "frame(pass(a()last(b())))");
}

}  // namespace
}  // namespace halyard::test
