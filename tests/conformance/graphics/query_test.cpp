// Occlusion queries and timestamps, with results in buffers.
#include <algorithm>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(OcclusionQueries);
HALYARD_CONFORMANCE_SUITE(Timestamps);

using QueryResults = std::vector<std::uint64_t>;
constexpr std::uint64_t kUnwritten = 0xABCD'0000'ABCD;

Range result_at(const Range& results, std::uint64_t index) { return results.slice(8 * index, 8); }

QueryResults results_in(const Device& device, const Range& range) {
  QueryResults results(range.size() / 8);
  must(device.read(range, writable_bytes_of(results)));
  return results;
}

TEST_P(OcclusionQueries, SayWhetherAnyOfTheirDrawsPassedTheDepthTest) {
  SKIP_WITHOUT(capability::occlusion_queries);
  const RenderPipeline tested =
      pipeline({.depth_stencil = {Format::depth32float, Compare::less, true}});
  const Buffer results = holding("results", QueryResults(5, kUnwritten));
  const auto draws = [&](Graph& graph) {
    draw_quad(graph, tested, {.box = box_at(0, 0, 2, 4), .color = kRed, .depth = 0.25});
    graph.begin_occlusion_query(result_at(results, 0));
    draw_quad(graph, tested, {.box = column_at(0)});
    draw_quad(graph, tested, {.box = column_at(1)});
    graph.end_occlusion_query();
    draw_quad(graph, tested, {.box = column_at(2), .color = kBlue});
    graph.begin_occlusion_query(result_at(results, 3));
    draw_quad(graph, tested, {.box = column_at(0)});
    draw_quad(graph, tested, {.box = column_at(3), .color = kGreen});
    draw_quad(graph, tested, {.box = column_at(1)});
    graph.end_occlusion_query();
    graph.begin_occlusion_query(result_at(results, 4));
    graph.end_occlusion_query();
  };
  EXPECT_EQ(painted(draws, {.view = canvas(Format::depth32float), .clear_depth = 1.0F}),
            rows_of("RRBG"));
  const QueryResults found = results_in(device_, results);
  EXPECT_EQ(found, (QueryResults{0, kUnwritten, kUnwritten, found[3], 0}));
  EXPECT_NE(found[3], 0U);
  EXPECT_NE(found[3], kUnwritten);
}

TEST_P(OcclusionQueries, CountExactlyInManyPasses) {
  SKIP_WITHOUT(capability::precise_occlusion_queries);
  const RenderPipeline plain = pipeline();
  constexpr std::uint32_t kPasses = 3;
  constexpr std::uint32_t kEach = 50;
  const Buffer results = zeroed("results", std::uint64_t{8} * kPasses * kEach);
  QueryResults expected;
  Graph graph;
  for (std::uint32_t pass = 0; pass < kPasses; ++pass) {
    begin_clearing(graph, canvas());
    for (std::uint32_t query = 0; query < kEach; ++query) {
      const std::size_t width = 1 + (expected.size() % 4);
      const std::size_t draws = expected.size() % 3;
      graph.begin_occlusion_query(result_at(results, expected.size()), {.precise = true});
      for (std::size_t draw = 0; draw < draws; ++draw) {
        draw_quad(graph, plain, {.box = box_at(0, 0, static_cast<float>(width), 3)});
      }
      graph.end_occlusion_query();
      expected.push_back(draws * width * 3);
    }
    graph.end_pass();
  }
  run(graph);
  EXPECT_EQ(results_in(device_, results), expected);
}

TEST_P(OcclusionQueries, AreOrderedWithTheCommandsAroundThemInReplaysThatAreInFlightTogether) {
  SKIP_WITHOUT(capability::occlusion_queries);
  const RenderPipeline plain = pipeline();
  const Buffer record = zeroed("record", 16);
  Graph graph;
  const Slot direct = graph.slot("direct", 8);
  const Slot copied = graph.slot("copied", 8);
  const Range scratch = graph.transient("scratch", 8);
  graph.fill(direct, 0xFFFFFFFF);
  begin_clearing(graph, canvas());
  for (const Range& result : {Range(direct), scratch}) {
    graph.begin_occlusion_query(result);
    draw_quad(graph, plain, {}, {.indirect = record});
    graph.end_occlusion_query();
  }
  graph.end_pass();
  graph.copy(scratch, copied);
  const Program program = must(device_.compile(graph));

  const Buffer results = holding("results", QueryResults(4, kUnwritten));
  const Buffer history = zeroed("history", 96);
  for (std::uint32_t round = 0; round < 6; ++round) {
    const std::uint64_t first = std::uint64_t{2} * (round % 2);
    must(device_.upload(record, bytes_of(Words{round % 3 == 0 ? 0U : 6U, 1, 0, 0})));
    must(device_.submit(
        program, {{direct, result_at(results, first)}, {copied, result_at(results, first + 1)}}));
    Graph keep;
    keep.copy(results.slice(8 * first, 16), history.slice(std::uint64_t{16} * round, 16));
    must(device_.submit(keep));
  }
  const QueryResults found = results_in(device_, history);
  for (std::size_t index = 0; index < found.size(); ++index) {
    EXPECT_EQ(found[index] == 0, index / 2 % 3 == 0) << index;
    EXPECT_NE(found[index], kUnwritten) << index;
  }
}

TEST_P(OcclusionQueries, AreRefusedOutOfPlaceOrWithBadResults) {
  SKIP_WITHOUT(capability::occlusion_queries);
  const RenderPipeline plain = pipeline();
  const Buffer results = zeroed("results", 32);
  const Range first = result_at(results, 0);
  const auto in_pass = [&](const std::function<void(Graph&)>& record) {
    Graph graph;
    begin_clearing(graph, canvas());
    record(graph);
    graph.end_pass();
    return verdict_on(graph);
  };
  const auto query = [](Graph& graph, const Range& result) {
    graph.begin_occlusion_query(result, {.label = "seen"});
    graph.end_occlusion_query();
  };
  Graph outside;
  query(outside, first);
  EXPECT_ERROR(verdict_on(outside), invalid_argument, "seen", "no pass");
  EXPECT_ERROR(in_pass([&](Graph& g) { g.end_occlusion_query(); }), invalid_argument,
               "no occlusion");
  EXPECT_ERROR(in_pass([&](Graph& g) { g.begin_occlusion_query(first); }), invalid_argument,
               "not ended");
  EXPECT_ERROR(in_pass([&](Graph& g) {
                 g.begin_occlusion_query(first);
                 query(g, result_at(results, 1));
               }),
               invalid_argument, "seen", "not ended");
  EXPECT_ERROR(in_pass([&](Graph& g) { query(g, results); }), invalid_argument, "results", 8, 32);
  EXPECT_ERROR(in_pass([&](Graph& g) { query(g, results.slice(4, 8)); }), misaligned, "results", 8);
  EXPECT_ERROR(in_pass([&](Graph& g) { query(g, g.data(bytes_of(kUnwritten))); }), invalid_argument,
               "read-only");
  EXPECT_ERROR(in_pass([&](Graph& g) {
                 query(g, first);
                 query(g, result_at(results, 1));
                 query(g, first);
               }),
               overlap, "results", "another query");
  EXPECT_ERROR(in_pass([&](Graph& g) {
                 draw_quad(g, plain, {}, {.indirect = results.slice(4)});
                 query(g, result_at(results, 2));
               }),
               overlap, "results", "a draw");
  EXPECT_OK(in_pass([&](Graph& g) {
    draw_quad(g, plain, {}, {.indirect = results.slice(8)});
    query(g, first);
    query(g, result_at(results, 3));
  }));
}

TEST_P(OcclusionQueries, NeedTheirCapabilities) {
  for (const bool precise : {false, true}) {
    const std::string name(precise ? capability::precise_occlusion_queries
                                   : capability::occlusion_queries);
    if (precise && !has(capability::occlusion_queries)) continue;
    const Device lacking = must(open({.disable = {name}}));
    Graph graph;
    begin_clearing(graph, graph.transient_texture("target", {Format::rgba8unorm, kCanvas}));
    graph.begin_occlusion_query(graph.transient("result", 8), {.precise = precise});
    graph.end_occlusion_query();
    graph.end_pass();
    EXPECT_ERROR(lacking.submit(graph), unsupported, name);
  }
}

TEST_P(Timestamps, NeverGoBackWithinOrBetweenSubmissions) {
  SKIP_WITHOUT(capability::timestamp_queries);
  const std::uint32_t bits = device_.info().timestamp_bits;
  ASSERT_TRUE(bits >= 30 && bits <= 64) << bits;
  EXPECT_GT(device_.info().timestamp_ns, 0);
  const Buffer state = zeroed("state", 1 << 16);
  Graph graph;
  const Slot stamps = graph.slot("stamps", 24);
  const Range scratch = graph.transient("scratch", 8);
  graph.write_timestamp(result_at(stamps, 0));
  advance(graph, state, 1);
  graph.write_timestamp(scratch);
  graph.write_timestamp(result_at(stamps, 2));
  graph.copy(scratch, result_at(stamps, 1));
  const Program program = must(device_.compile(graph));

  const Buffer results = holding("results", QueryResults(9, kUnwritten));
  must(device_.submit(program, {{stamps, results.slice(0, 24)}}));
  must(device_.submit(graph, {{stamps, results.slice(24, 24)}}));
  must(device_.submit(program, {{stamps, results.slice(48, 24)}}));
  QueryResults found = results_in(device_, results);
  EXPECT_EQ(std::ranges::count(found, kUnwritten), 0);
  const std::uint64_t start = found.front();
  for (std::uint64_t& ticks : found) ticks = (ticks - start) & (UINT64_MAX >> (64 - bits));
  EXPECT_TRUE(std::ranges::is_sorted(found)) << testing::PrintToString(found);
  EXPECT_GT(found.back(), 0U);
  EXPECT_EQ(words_in(state), advanced(advanced(advanced(Words(1 << 14), 1), 1), 1));
}

TEST_P(Timestamps, SeparateCommandsThatWouldOverlapButTouchNoOtherMemory) {
  SKIP_WITHOUT(capability::timestamp_queries);
  const Buffer stamp = zeroed("stamp", 8);
  Graph graph;
  graph.fill(zeroed("before", 4), 1);
  graph.write_timestamp(stamp);
  graph.fill(zeroed("after", 4), 2);
  const Explanation plan = must(device_.explain(graph));
  ASSERT_EQ(plan.levels.size(), 3U);
  EXPECT_EQ(plan.levels[1].commands, std::vector{1U});
  EXPECT_EQ(plan.levels[2].barrier.value_or(Explanation::Dependency{}).hazard,
            Explanation::Hazard::timestamp);

  const Buffer bystander = zeroed("bystander", 4, Intent::upload);
  if (device_.info().has(capability::buffer_address)) must(bystander.address());
  const Mapping mapping = must(bystander.map());
  EXPECT_OK(device_.submit(graph));
}

TEST_P(Timestamps, AreRefusedWithABadResultOrWithoutTheirCapability) {
  SKIP_WITHOUT(capability::timestamp_queries);
  const Buffer results = zeroed("results", 16);
  Graph graph;
  graph.write_timestamp(results.slice(4, 8), {.label = "start"});
  EXPECT_ERROR(verdict_on(graph), misaligned, "start", "results");
  graph.clear();
  graph.write_timestamp(results);
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "results", 16);
  graph.clear();
  const Slot slot = graph.slot("slot", 8);
  graph.write_timestamp(slot);
  EXPECT_ERROR(device_.submit(graph, {{slot, results.slice(4, 8)}}), misaligned, "slot", 8);
  const List<SlotBinding> slots{{slot, results.slice(8)}};
  EXPECT_ERROR(device_.submit(graph, slots, {.queue = Queue::transfer}), invalid_argument,
               "timestamp");
  EXPECT_ERROR(device_.submit(must(device_.compile(graph)), slots, {.queue = Queue::transfer}),
               invalid_argument, "timestamp");
  EXPECT_ERROR(must(open({.disable = {"timestamp-queries"}})).compile(graph), unsupported,
               "timestamp-queries");
}

}  // namespace
}  // namespace halyard::test
