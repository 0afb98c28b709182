// What a renderer does from one submission to the next, and from several threads.
#include <future>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsFrames);

RenderPipelineDesc showing() {
  return completed({.vertex = shader("cover"), .fragment = shader("show")});
}

void show(Graph& graph, const RenderPipeline& with, const TextureView& image, const Sampler& how,
          const TextureView& target) {
  graph.begin_pass({.color = {{.view = target, .load = Load::undefined}}});
  graph.draw(with, {.count = 3, .bind = {image, how}});
  graph.end_pass();
}

TEST_P(GraphicsFrames, AProgramFindsItsTexturesWhateverWasLastDoneWithThem) {
  const Texture image =
      texture({.format = Format::r32uint,
               .usage = TextureUsage::sampled | TextureUsage::target | TextureUsage::storage});
  const Texture other = texture({.format = Format::r32uint});
  const RenderPipeline salted = pipeline(
      {.vertex = shader("cover"), .fragment = shader("salted"), .targets = {{Format::r32uint}}});
  const auto pass = [&](const Texture& from, const Texture& to) {
    Graph graph;
    graph.begin_pass({.color = {{to}}});
    graph.draw(salted, {.count = 3, .bind = {{from, sampler()}}, .push = bytes_of(1U)});
    graph.end_pass();
    return graph;
  };
  std::array<Graph, 4> graphs{pass(image, other), pass(other, image)};
  graphs[2].dispatch(kernel("stir"), {.bind = {{other, sampler()}, image}, .push = bytes_of(1U)});
  graphs[3].copy(image, other);
  std::vector<Program> programs;
  programs.reserve(graphs.size());
  for (const Graph& graph : graphs) programs.push_back(must(device_.compile(graph)));

  std::uint32_t in_image = 0;
  std::uint32_t in_other = 0;
  Dice dice(first_seed());
  for (std::uint32_t i = 0; i < 80; ++i) {
    const std::uint32_t choice = dice.below(5);
    if (choice == 0) in_other = in_image * 5 + 1;
    if (choice == 1) in_image = in_other * 5 + 1;
    if (choice == 2) in_image = in_image * 3 + in_other + 1;
    if (choice == 3) in_other = in_image;
    if (choice == 4) {
      EXPECT_EQ(words_of(image), Words{in_image});
      must(device_.upload(image, bytes_of(++in_image)));
    } else {
      must(dice.one_in(3) ? device_.submit(graphs[choice]) : device_.submit(programs[choice]));
    }
  }
  EXPECT_EQ(words_of(other), Words{in_other});
  for (const Program& program : programs) EXPECT_EQ(program.counters().recordings, 1U);
}

TEST_P(GraphicsFrames, OneTextureMayBeSampledThroughTwoSlotsAndByItself) {
  const Texture image = sketched("RG");
  const std::array targets{canvas(), canvas(), canvas()};
  Graph graph;
  const TextureSlot first = graph.texture_slot("first", image.shape());
  const TextureSlot second = graph.texture_slot("second", image.shape());
  show(graph, pipeline(showing()), first, sampler(), targets[0]);
  show(graph, pipeline(showing()), second, sampler(), targets[1]);
  show(graph, pipeline(showing()), image, sampler(), targets[2]);
  run(graph, {{first, image}, {second, image}});
  for (const Texture& target : targets) EXPECT_EQ(sketch_of(target), rows_of("RRGG"));
}

TEST_P(GraphicsFrames, EachOfManyDrawsMayHaveItsOwnTexture) {
  constexpr std::uint32_t kCount = 600;
  const Words colors = random_words(kCount, 1);
  const Texture target = texture({.format = Format::rgba8unorm, .size = {kCount, 1}});
  const RenderPipeline shows = pipeline(showing());
  const Sampler nearest = sampler();
  Graph graph;
  begin_clearing(graph, target);
  for (std::uint32_t i = 0; i < kCount; ++i) {
    const Texture own = texture({.format = Format::rgba8unorm, .data = bytes_of(colors[i])});
    graph.draw(shows, {.count = 3, .bind = {own, nearest}, .scissor = Scissor{i, 0, 1, 1}});
  }
  graph.end_pass();
  run(graph);
  EXPECT_SAME(words_of(target), colors);
}

TEST_P(GraphicsFrames, ThatAreBuiltAnewKeepTheirDataApartAndSettleToNoAllocation) {
  reopen({.staging_size = 4096});
  constexpr std::uint32_t kFrames = 64;
  const Texture film = texture({.format = Format::rgba8unorm, .size = {kFrames, 1}});
  const RenderPipeline points = pipeline({.vertex = shader("plain"),
                                          .vertex_buffers = {layout_of_vertex()},
                                          .primitive = {Topology::point_list},
                                          .depth_stencil = {Format::depth16unorm, Compare::less}});
  Graph graph;
  const auto submit_frame = [&](std::uint32_t frame) {
    graph.clear();
    const TextureView color = graph.transient_texture("color", {Format::rgba8unorm});
    const TextureView depth = graph.transient_texture("depth", {Format::depth16unorm});
    const std::vector vertices(10, Vertex{{0, 0, 0, 1}, {static_cast<float>(frame) / 255}});
    graph.begin_pass(
        {.color = {{color, Color{}}},
         .depth_stencil = {.view = depth, .clear_depth = 1.0F, .store = Store::discard}});
    graph.draw(points, {.count = 1,
                        .vertices = {graph.data(bytes_of(vertices))},
                        .indices = graph.data(bytes_of(9U))});
    graph.end_pass();
    graph.copy(color, film, {.to = {frame}});
    return must(device_.submit(graph));
  };
  Words expected;
  for (std::uint32_t frame = 0; frame < kFrames; ++frame) {
    submit_frame(frame);
    expected.push_back(frame);
  }
  EXPECT_EQ(words_of(film), expected);
  const std::uint64_t allocations = device_.counters().allocations;
  for (std::uint32_t frame = 0; frame < kFrames; ++frame) must(submit_frame(frame).wait());
  EXPECT_EQ(device_.counters().allocations, allocations);
}

TEST_P(GraphicsFrames, OfAWindowThatIsBeingResizedDoNotHoardTransients) {
  const auto bytes_after = [&](std::uint32_t first, std::uint32_t count) {
    for (std::uint32_t width = first; width < first + count; ++width) {
      Graph graph;
      begin_clearing(graph, graph.transient_texture("color", {Format::rgba8unorm, {width, 64}}));
      graph.end_pass();
      must(device_.submit(graph));
    }
    must(device_.wait_idle());
    std::uint64_t bytes = 0;
    for (const MemoryHeap& heap : must(device_.memory())) bytes += heap.buffer_bytes;
    return bytes;
  };
  // Each is over a quarter of a megabyte, so all of the second hundred would take 25.
  const std::uint64_t settled = bytes_after(1024, 100);
  EXPECT_LT(bytes_after(1124, 100), settled + (8 << 20));
}

TEST_P(GraphicsFrames, ThreadsShareAProgramAPipelineAndATexture) {
  const Texture shared = sketched("W");
  const RenderPipelineDesc desc = showing();
  Graph graph;
  const TextureSlot from = graph.texture_slot("from", shared.shape());
  const TextureSlot to = graph.texture_slot("to", {Format::rgba8unorm, kCanvas});
  const TextureView between = graph.transient_texture("between", {Format::rgba8unorm, kCanvas});
  show(graph, pipeline(desc), from, sampler(), between);
  graph.copy(between, to);
  const Program program = must(device_.compile(graph, {.max_recordings = 2}));
  const auto render = [&](char letter) {
    for (int i = 0; i < 10; ++i) {
      const Texture target = canvas();
      must(device_.submit(program, {{from, sketched({&letter, 1})}, {to, target}}));
      Graph own;
      const TextureView corner = own.transient_texture("corner", shared.shape());
      show(own, must(device_.create_render_pipeline(desc)), shared, sampler(), corner);
      own.copy(corner, target);
      must(device_.submit(own));
      EXPECT_EQ(sketch_of(target), 'W' + rows_of(std::string(4, letter)).substr(1));
    }
  };
  std::vector<std::future<void>> threads;
  for (const char letter : {'R', 'G', 'B', 'Y'}) {
    threads.push_back(std::async(std::launch::async, render, letter));
  }
  for (auto& thread : threads) thread.get();
}

TEST_P(GraphicsFrames, OfSeveralGraphsWithUploadsBetweenSettleToNoAllocation) {
  const Texture atlas = canvas();
  const auto frame = [&] {
    for (const std::uint32_t side : {8, 16}) {
      for (int i = 0; i < 12; ++i) must(must(device_.upload(atlas, bytes_of(Words(16)))).wait());
      Graph graph;
      begin_clearing(graph, graph.transient_texture("color", {Format::rgba8unorm, {side, side}}));
      graph.end_pass();
      Conformance::run(graph);
    }
  };
  for (int i = 0; i < 3; ++i) frame();
  const std::uint64_t allocations = device_.counters().allocations;
  for (int i = 0; i < 3; ++i) frame();
  EXPECT_EQ(device_.counters().allocations, allocations);
}

}  // namespace
}  // namespace halyard::test
