// What waits for what, by mip and layer.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsHazards);

/// Makes each mip after the first as halve.comp and sum_four.frag do.
HostTexture with_summed_mips(HostTexture host) {
  for (std::uint32_t mip = 1; mip < host.shape().mips; ++mip) {
    const Extent size = size_of_mip(host.shape(), mip);
    Words sums;
    for (std::uint32_t i = 0; i < size.width * size.height * size.depth; ++i) {
      const Origin corner{i % size.width * 2, i / size.width % size.height * 2,
                          i / size.width / size.height};
      const Words four = host.read({mip - 1, corner, {2, 2}});
      sums.push_back(four[0] + four[1] + four[2] + four[3]);
    }
    host.write({.mip = mip, .size = size}, sums);
  }
  return host;
}

TEST_P(GraphicsHazards, AMipChainIsRenderedFromItself) {
  const HostTexture host({Format::r32uint, {16, 8}, Dimension::d2, 4}, 1);
  const Texture chain = texture_like(host);
  const RenderPipeline sum = pipeline(
      {.vertex = shader("cover"), .fragment = shader("sum_four"), .targets = {{Format::r32uint}}});
  Graph graph;
  for (std::uint32_t mip = 1; mip < 4; ++mip) {
    graph.begin_pass({.color = {{.view = chain.mip(mip), .load = Load::undefined}}});
    graph.draw(sum, {.count = 3, .bind = {{chain.mip(mip - 1), sampler()}}});
    graph.end_pass();
  }
  run(graph);
  EXPECT_TRUE(matches(chain, with_summed_mips(host)));
  const Program program = must(device_.compile(graph));
  EXPECT_EQ(program.counters().passes, 3U);
  EXPECT_EQ(program.counters().draws, 3U);
  EXPECT_EQ(must(device_.explain(graph)).levels.size(), 3U);
}

TEST_P(GraphicsHazards, TheMipChainsOfLayersAreComputedSideBySide) {
  SKIP_WITHOUT(capability::texture_views);
  const HostTexture host({Format::r32uint, {8, 8, 3}, Dimension::d2_array, 4}, 1);
  const Texture chains = texture_like(host, TextureUsage::sampled | TextureUsage::storage);
  const Kernel halve = kernel("halve");
  Graph graph;
  for (std::uint32_t layer = 0; layer < 3; ++layer) {
    const TextureView chain = chains.layer(layer);
    for (std::uint32_t mip = 1; mip < 4; ++mip) {
      graph.dispatch(halve, {.groups = {8U >> mip, 8U >> mip},
                             .bind = {{chain.mip(mip - 1), sampler()}, chain.mip(mip)}});
    }
  }
  run(graph);
  EXPECT_TRUE(matches(chains, with_summed_mips(host)));
  EXPECT_EQ(must(device_.compile(graph)).counters().barriers, barriers_between(3));
}

TEST_P(GraphicsHazards, PassesToOtherLayersShareALevelAndAReaderWaitsForThem) {
  const Texture cube = texture({.label = "sky",
                                .format = Format::rgba8unorm,
                                .size = {1, 1, 6},
                                .dimension = Dimension::cube});
  const Buffer faces = zeroed("faces", 24);
  const RenderPipeline paint = pipeline();
  Graph graph;
  for (std::uint32_t face = 0; face < 6; ++face) {
    begin_clearing(graph, cube.layer(face));
    draw_quad(graph, paint, {.color = std::array{kRed, kGreen, kBlue, kWhite}[face % 4]});
    graph.end_pass();
  }
  graph.copy(cube, faces);
  run(graph);
  EXPECT_EQ(words_in(faces), texels_of("RGBWRG"));
  const Explanation plan = must(device_.explain(graph));
  ASSERT_EQ(plan.levels.size(), 2U);
  const auto reason = plan.levels[1].barrier.value_or(Explanation::Dependency{});
  EXPECT_EQ(reason.hazard, Explanation::Hazard::read_after_write);
  EXPECT_NE(reason.memory.find("sky"), std::string::npos) << reason.memory;
}

TEST_P(GraphicsHazards, WhatIsRenderedAndThenSampledKeepsRowZeroOnTop) {
  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  const std::array targets{canvas(), canvas(), canvas()};
  Graph graph;
  begin_clearing(graph, targets[0]);
  draw_quad(graph, pipeline(), {.box = {-1, 1, 0, 0.5}, .color = kRed});
  graph.end_pass();
  graph.copy(sketched("G B"), targets[0], {.to = {3, 1}});
  for (const int i : {1, 2}) {
    begin_clearing(graph, targets[i]);
    graph.draw(show, {.count = 3, .bind = {targets[i - 1], sampler()}});
    graph.end_pass();
  }
  run(graph);
  for (const Texture& target : targets) EXPECT_EQ(sketch_of(target), "RR.. ...G ...B ....");
  EXPECT_EQ(probe("2d", {{targets[2], sampler()}}, {{0, 0}}), (Numbers{1, 0, 0, 1}));
}

TEST_P(GraphicsHazards, DispatchesBetweenPassesSeeTheOneBeforeAndFeedTheNext) {
  const RenderPipeline salted = pipeline(
      {.vertex = shader("cover"), .fragment = shader("salted"), .targets = {{Format::r32uint}}});
  const Kernel stir = kernel("stir");
  const Texture rendered = canvas(Format::r32uint);
  const Texture computed = texture({.format = Format::r32uint,
                                    .size = kCanvas,
                                    .usage = TextureUsage::sampled | TextureUsage::storage});
  Graph graph;
  std::uint32_t state = 0;
  for (const std::uint32_t salt : {1, 2, 3}) {
    graph.begin_pass({.color = {{rendered}}});
    graph.draw(salted, {.count = 3, .bind = {{computed, sampler()}}, .push = bytes_of(salt)});
    graph.end_pass();
    graph.dispatch(
        stir,
        {.groups = {4, 4}, .bind = {{rendered, sampler()}, computed}, .push = bytes_of(salt)});
    state = state * 3 + (state * 5 + salt) + salt;
  }
  run(graph);
  EXPECT_EQ(words_of(computed), Words(16, state));
}

TEST_P(GraphicsHazards, ABackgroundUploadOfVerticesIsOrderedWithTheDrawsThatFetchThem) {
  const RenderPipeline points = pipeline({.vertex = shader("plain"),
                                          .vertex_buffers = {layout_of_vertex()},
                                          .primitive = {Topology::point_list}});
  const Buffer vertex = zeroed("vertex", sizeof(Vertex));
  const Texture target = canvas();
  Graph graph;
  graph.begin_pass({.color = {{target}}});
  graph.draw(points, {.count = 1, .vertices = {vertex}});
  graph.end_pass();
  const Program program = must(device_.compile(graph));
  for (const float at : {0.5F, 1.5F, 2.5F, 3.5F}) {
    must(device_.upload(vertex, bytes_of(Vertex{point_at(at, at)}), {.queue = Queue::transfer}));
    must(device_.submit(program));
  }
  EXPECT_EQ(sketch_of(target), "W... .W.. ..W. ...W");
}

}  // namespace
}  // namespace halyard::test
