// Buffers, ranges, boxes and meshes with nothing in them.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Empty);
HALYARD_GRAPHICS_SUITE(GraphicsEmpty);

TEST_P(Empty, TransfersDoNothing) {
  const Words contents{1, 2, 3, 4};
  const Buffer full = holding("full", contents, Intent::read_back);
  const Buffer none = must(device_.create_buffer({.label = "none"}));
  EXPECT_EQ(none.size(), 0U);
  EXPECT_OK(device_.upload(none, {}));
  EXPECT_OK(device_.read(full.slice(16), {}));
  const Mapping mapping = must(full.map({.offset = 6, .size = 0}));
  EXPECT_TRUE(mapping.bytes().empty());

  Graph graph;
  const Slot slot = graph.slot("slot", 0);
  graph.copy(none, full.slice(3, 0));
  graph.copy(graph.data({}), graph.transient("transient", 0));
  graph.copy(slot, none);
  graph.fill(full.slice(16), 9);
  graph.fill(full.slice(0, 8), 5);
  run(graph, {{slot, none}});
  run(must(device_.compile(graph)), {{slot, full.slice(1, 0)}});
  EXPECT_EQ(words_in(full), (Words{5, 5, 3, 4}));
}

TEST_P(Empty, ABindingHasLengthZero) {
  const Kernel measure = kernel("measure");
  const Buffer none = must(device_.create_buffer({}));
  const Buffer state = holding("state", Words{1, 2, 3, 4});
  const Buffer length = zeroed("length", 4);
  Graph graph;
  const auto check = [&] {
    for (const bool compiled : {false, true}) {
      must(device_.upload(length, bytes_of(7U)));
      compiled ? run(must(device_.compile(graph))) : run(graph);
      EXPECT_EQ(words_in(length), Words{0});
    }
    graph.clear();
  };
  for (const Range& range : {Range(none), state.slice(5, 0), state.slice(16)}) {
    Graph stray;
    stray.dispatch(kernel("advance"), {.bind = {range}, .push = bytes_of(1U)});
    run(stray);
    graph.dispatch(measure, {.bind = {range, length}});
    check();
  }
  graph.dispatch(measure, {.bind = {graph.transient("transient", 0), length}});
  check();
  const auto group = must(device_.create_bind_group({.kernel = measure, .bind = {none, length}}));
  graph.dispatch(measure, {.bind_group = group});
  check();
  EXPECT_EQ(words_in(state), (Words{1, 2, 3, 4}));
}

TEST_P(Empty, BindingsOrderNothing) {
  const Buffer none = must(device_.create_buffer({}));
  Graph graph;
  for (std::uint32_t salt = 0; salt < 3; ++salt) {
    graph.dispatch(kernel("advance"), {.bind = {none}, .push = bytes_of(salt)});
  }
  EXPECT_EQ(must(device_.explain(graph)).levels.size(), 1U);
}

TEST_P(Empty, ABlockOfFixedSizeIsRefusedOnlyIfTheDispatchRuns) {
  const Buffer none = must(device_.create_buffer({.label = "none"}));
  Graph graph;
  graph.dispatch(kernel("measure"), {.groups = {0}, .bind = {none, none}});
  EXPECT_OK(verdict_on(graph));
  graph.dispatch(kernel("measure"), {.bind = {none, none}});
  EXPECT_ERROR(verdict_on(graph), binding_mismatch, "none", 0, 4);
}

TEST_P(GraphicsEmpty, AMeshWithNoVerticesLeavesTheRestOfTheFrame) {
  const RenderPipeline plain =
      pipeline({.vertex = shader("plain"), .vertex_buffers = {layout_of_vertex()}});
  const RenderPipeline quads = pipeline();
  const Buffer none = must(device_.create_buffer({}));
  const Buffer counts = holding("counts", Words{3, 1, 0, 0, 0});
  EXPECT_EQ(painted([&](Graph& graph) {
              draw_quad(graph, quads, {.box = column_at(0), .color = kRed});
              graph.draw(plain, {.count = 0, .vertices = {none}});
              graph.draw(plain, {.count = 0, .vertices = {graph.data({})}, .indices = none});
              graph.draw(plain, {.count = 3, .vertices = {none}, .indices = counts});
              graph.draw(plain, {.indirect = counts, .vertices = {none}});
              draw_quad(graph, quads, {.box = column_at(3), .color = kBlue});
            }),
            rows_of("R..B"));
}

TEST_P(GraphicsEmpty, BoxesCopyNothing) {
  const Texture red = sketched("RR RR");
  const Texture green = sketched("GG GG");
  const Buffer none = must(device_.create_buffer({}));
  EXPECT_OK(device_.upload(red, {}, {.size = {0, 2}}));
  EXPECT_OK(device_.read(red, {}, {.origin = {0, 2}, .size = {2, 0}}));
  Graph graph;
  graph.copy(green, red, {.size = {2, 0}});
  graph.copy(none, red, {.size = {0, 0}});
  graph.copy(red, none, {.size = {2, 2, 0}});
  graph.copy(green, red, {.size = {1, 1}});
  run(graph);
  EXPECT_EQ(sketch_of(red), "GR RR");
}

}  // namespace
}  // namespace halyard::test
