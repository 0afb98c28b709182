// Several graphs in one submission.
#include <array>

#include "conformance/graphics/fixture.hpp"
#include "conformance/profiling/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Batches);
HALYARD_GRAPHICS_SUITE(DrawingBatches);
HALYARD_PROFILING_SUITE(ProfiledBatches);

TEST_P(Batches, RunInOrderAsOneSubmission) {
  Words expected = random_words(1000, 1);
  const Buffer state = holding("state", expected);
  std::vector<Graph> graphs(40);
  std::vector<BoundGraph> batch;
  for (std::uint32_t index = 0; index < graphs.size(); ++index) {
    if (index % 7 != 0) {  // Some are empty.
      advance(graphs[index], state, index);
      expected = advanced(expected, index);
    }
    batch.emplace_back(graphs[index]);
  }
  const std::uint64_t before = device_.counters().submissions;
  must(must(device_.submit_all(batch)).wait());
  EXPECT_EQ(device_.counters().submissions, before + 1);
  EXPECT_SAME(words_in(state), expected);
}

TEST_P(Batches, EachGraphHasItsOwnDataAndTransientsThoughTheyOutgrowThePools) {
  std::vector<Graph> graphs(5);
  std::vector<BoundGraph> batch;
  std::vector<std::pair<Buffer, Words>> results;
  for (std::uint32_t index = 0; index < graphs.size(); ++index) {
    const Words data = random_words((std::size_t{100} << 3 * index) + 1, index);
    Graph& graph = graphs[index];
    const Range scratch = graph.transient("scratch", 4 * data.size());
    results.emplace_back(zeroed("result", scratch.size()), advanced(data, index));
    graph.copy(graph.data(bytes_of(data)), scratch);
    advance(graph, scratch, index);
    graph.copy(scratch, results.back().first);
    batch.emplace_back(graph);
  }
  must(device_.submit_all(batch));
  for (const auto& [buffer, expected] : results) EXPECT_SAME(words_in(buffer), expected);
}

TEST_P(Batches, AGraphMayComeTwiceWithOtherSlotsWhichOverlapAnotherGraphsBuffers) {
  const Buffer a = holding("a", Words{1});
  const Buffer b = holding("b", Words{2});
  Graph fixed;
  advance(fixed, a, 5);
  Graph general;
  const Slot from = general.slot("from", 4);
  const Slot to = general.slot("to", 4);
  general.copy(from, to);
  advance(general, to, 7);
  must(device_.submit_all(
      {fixed, {general, {{from, a}, {to, b}}}, {general, {{from, b}, {to, a}}}}));
  EXPECT_EQ(words_in(b), advanced(advanced({1}, 5), 7));
  EXPECT_EQ(words_in(a), advanced(words_in(b), 7));
}

TEST_P(Batches, NothingRunsIfOneIsRefused) {
  const Buffer result = zeroed("result", 4);
  const Buffer mapped = zeroed("mapped", 4, Intent::upload);
  Graph good;
  good.fill(result, 1);
  Graph overrun;
  overrun.fill(result.slice(0, 8), 2, {.label = "too long"});
  Graph with_slot;
  const Slot slot = with_slot.slot("slot", 4);
  with_slot.copy(mapped, slot);
  Graph dispatching;
  advance(dispatching, result, 1);

  EXPECT_ERROR(device_.submit_all({good, overrun}), out_of_range, "graph 1", "too long");
  EXPECT_ERROR(device_.submit_all({good, good, with_slot}), binding_mismatch, "graph 2", "slot");
  EXPECT_ERROR(device_.submit_all({good, {with_slot, {{slot, mapped}}}}), overlap, "graph 1");
  EXPECT_ERROR(device_.submit_all({good, dispatching}, {.queue = Queue::transfer}),
               invalid_argument, "graph 1", "dispatch");
  const Mapping mapping = must(mapped.map());
  EXPECT_ERROR(device_.submit_all({good, {with_slot, {{slot, result}}}}), in_use, "mapped");
  EXPECT_EQ(words_in(result), Words{0});
}

TEST_P(Batches, TheFenceOfNoGraphsFollowsEarlierWork) {
  const Buffer state = zeroed("state", 1 << 20);
  Graph graph;
  advance(graph, state, 1);
  const Fence earlier = must(device_.submit(graph));
  must(must(device_.submit_all({})).wait());
  EXPECT_TRUE(must(earlier.poll()));
}

TEST_P(DrawingBatches, LaterGraphsSeeWhatEarlierOnesDrew) {
  // More sizes than the pool of transient textures keeps.
  constexpr std::uint32_t kGraphs = 12;
  const Texture strip = texture({.format = Format::rgba8unorm, .size = {kGraphs, 1}});
  std::vector<Graph> graphs(kGraphs);
  std::vector<BoundGraph> batch;
  for (std::uint32_t index = 0; index < kGraphs; ++index) {
    Graph& graph = graphs[index];
    const Extent size{kGraphs - index, 1};
    const TextureView scratch = graph.transient_texture("scratch", {Format::rgba8unorm, size});
    graph.begin_pass({.color = {{scratch, Color{index % 2 * 1.0, (1 - index % 2) * 1.0, 0, 1}}}});
    graph.end_pass();
    graph.copy(scratch, strip, {.to = {index, 0, 0}});
    batch.emplace_back(graph);
  }
  must(device_.submit_all(batch));
  EXPECT_EQ(sketch_of(strip), "GRGRGRGRGRGR");
}

TEST_P(ProfiledBatches, EachGraphsCommandsAreTimed) {
  const Buffer state = zeroed("state", 1 << 12);
  std::array<Graph, 2> graphs;
  step(graphs[0], "first", state);
  step(graphs[1], "second", state);
  for (const ProfileMode mode : kModesOfDispatches) {
    const Profiler timer = profiler(mode);
    const Profile timed = profile_of(timer, [&] {
      must(must(device_.submit_all({graphs[0], graphs[1], graphs[0]}, {.profiler = timer})).wait());
    });
    EXPECT_EQ(labels_of(timed, ZoneKind::dispatch), (LabelCounts{{"first", 2}, {"second", 1}}));
  }
}

}  // namespace
}  // namespace halyard::test
