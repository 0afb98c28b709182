// The bindings, push constants and constants that the stages of a render pipeline share.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsStages);

/// The block of that name in placed.vert and textured.frag, each of which reads one half.
struct Material {
  Vec4 early{};
  Vec4 late{0, 0, 0, 1};
};

/// Their push constants, likewise.
struct Tints {
  float red = 0;
  float green = 0;
};

RenderPipelineDesc placed_and_textured() {
  return {.vertex = shader("placed"),
          .fragment = shader("textured"),
          .primitive = {Topology::triangle_strip}};
}

TEST_P(GraphicsStages, ListTheirBindingsTogether) {
  const RenderPipeline both = pipeline(placed_and_textured());
  EXPECT_EQ(both.label(), "placed");
  ASSERT_EQ(both.shaders().size(), 2U);
  EXPECT_EQ(both.shaders()[0].entry_point->stage, Stage::vertex);
  EXPECT_EQ(both.shaders()[1].entry_point->name, "textured");
  ASSERT_EQ(both.bindings().size(), 3U);
  EXPECT_EQ(both.bindings()[0].kind, BindingKind::combined_texture);
  EXPECT_EQ(both.bindings()[1].names.at(0), "material");
  EXPECT_EQ(both.bindings()[2].names.at(0), "place");
  EXPECT_EQ(both.push_size(), sizeof(Tints));
  EXPECT_EQ(RenderPipeline().label(), "");
  EXPECT_TRUE(RenderPipeline().bindings().empty());
}

TEST_P(GraphicsStages, ShareBindingsAndPushConstants) {
  const RenderPipeline both = pipeline(placed_and_textured());
  const auto draws = [&](Graph& graph) {
    const auto column = [&](float x, const char* image, const Material& material, Tints tints) {
      graph.draw(both, {.count = 4,
                        .bind = {{sketched(image), sampler()},
                                 graph.data(bytes_of(material)),
                                 graph.data(bytes_of(column_at(x)))},
                        .push = bytes_of(tints)});
    };
    column(0, "B", {}, {.red = 1});
    column(1, ".", {.early = kBlue}, {.green = 1});
    // Another pipeline's push constants and layout come between.
    draw_quad(graph, pipeline(), {column_at(2)});
    column(3, ".", {.late = kRed}, {.green = 1});
  };
  EXPECT_EQ(painted(draws), rows_of("MCWY"));
}

TEST_P(GraphicsStages, GiveEachOfManyDrawsItsOwnUniformsInEveryLayout) {
  constexpr Extent kSize{32, 32};
  const RenderPipeline both = pipeline(placed_and_textured());
  const std::vector<Binding> images{{sketched("K"), sampler()}, {sketched("B"), sampler()}};
  const Words colors = random_words(std::size_t{kSize.width} * kSize.height, 1);
  Words expected;
  Graph graph;
  const TextureSlot slot = graph.texture_slot("target", {Format::rgba8unorm, kSize});
  graph.begin_pass({.color = {{slot}}});
  for (std::uint32_t i = 0; i < colors.size(); ++i) {
    const auto part = [&](int shift) { return static_cast<float>(colors[i] >> shift & 255) / 255; };
    const std::uint32_t image = i / 100 % 2;
    const std::uint32_t row = i / kSize.width;
    const Vec4 box =
        box_at(static_cast<float>(i % kSize.width), static_cast<float>(row), 1, 1, kSize);
    graph.draw(both, {.count = 4,
                      .bind = {images[image], graph.data(bytes_of(Material{{part(0)}})),
                               graph.data(bytes_of(box))},
                      .push = bytes_of(Tints{.green = part(8)})});
    expected.push_back((colors[i] & 0xFFFF) | (image == 0 ? 0xFF000000 : 0xFFFF0000));
  }
  graph.end_pass();
  const auto seen = [&](const auto& work) {
    const Texture target = texture({.format = Format::rgba8unorm, .size = kSize});
    Conformance::run(work, {{slot, target}});
    return words_of(target);
  };
  EXPECT_SAME(seen(graph), expected);
  for (const Layouts layouts : {Layouts::planned, Layouts::canonical, Layouts::per_signature}) {
    const Program program = must(device_.compile(graph, {.layouts = layouts}));
    EXPECT_SAME(seen(program), expected);
    EXPECT_EQ(program.counters().draws, colors.size());
    if (layouts == Layouts::planned) {
      EXPECT_LE(program.counters().descriptor_sets, 8U) << "uniforms differ only in their offsets";
    }
  }
}

TEST_P(GraphicsStages, GiveEachOfARunOfLikeDrawsItsOwnBuffersPushConstantsAndState) {
  RenderPipelineDesc desc{.vertex = shader("placed"), .primitive = {Topology::triangle_strip}};
  const RenderPipeline all = pipeline(desc);
  desc.targets = {
      {.format = Format::rgba8unorm, .write_mask = WriteMask::green | WriteMask::alpha}};
  const RenderPipeline green = pipeline(desc);
  struct alignas(256) Place {
    Vec4 box;
  };
  const Buffer places =
      holding("places",
              std::vector<Place>{{box_at(0, 0, 1, 1)}, {box_at(1, 0, 1, 1)}, {box_at(2, 0, 1, 1)}});
  const Buffer material = holding("material", std::vector{Material{kGreen}});
  const auto draws = [&](Graph& graph) {
    const auto draw = [&](const RenderPipeline& with, const Range& color, const Range& box,
                          float red, std::optional<Scissor> scissor = {}) {
      const Tints tints{red};
      graph.draw(with,
                 {.count = 4, .bind = {color, box}, .push = bytes_of(tints), .scissor = scissor});
    };
    const auto place = [&](std::size_t at) { return places.slice(at * sizeof(Place), 16); };
    draw(green, material, place(0), 1);
    draw(all, material, place(1), 1);
    draw(all, material, place(2), 0);
    draw(all, graph.data(bytes_of(Material{kBlue})), graph.data(bytes_of(row_at(1))), 1);
    draw(all, material, graph.data(bytes_of(row_at(2))), 1, Scissor{0, 0, 2, 4});
    draw(green, material, graph.data(bytes_of(row_at(3))), 1);
  };
  EXPECT_EQ(painted(draws), "GYG. MMMM YY.. GGGG");
}

TEST_P(GraphicsStages, TakeAGroupThatWasMadeForAnotherPipelineOfTheirSort) {
  RenderPipelineDesc desc = placed_and_textured();
  const RenderPipeline first = pipeline(desc);
  desc.targets = {
      {.format = Format::rgba8unorm, .write_mask = WriteMask::green | WriteMask::alpha}};
  const RenderPipeline second = pipeline(desc);
  const Buffer material = holding("material", std::vector{Material{}});
  const auto group_at = [&](float x) {
    return must(device_.create_bind_group(
        {.pipeline = first,
         .bind = {
             {sketched("B"), sampler()}, material, holding("place", std::vector{column_at(x)})}}));
  };
  const auto draws = [&](Graph& graph) {
    const Tints tints{.green = 1};
    graph.draw(first, {.count = 4, .bind_group = group_at(0), .push = bytes_of(tints)});
    graph.draw(first,
               {.count = 4,
                .bind = {{sketched("R"), sampler()}, material, graph.data(bytes_of(column_at(1)))},
                .push = bytes_of(tints)});
    graph.draw(second, {.count = 4, .bind_group = group_at(3), .push = bytes_of(tints)});
  };
  EXPECT_EQ(painted(draws), rows_of("CY.G"));
}

TEST_P(GraphicsStages, SeeTheUniformsOfEachSubmissionsSlot) {
  const Texture target = canvas();
  Graph graph;
  const Slot place = graph.slot("place", sizeof(Vec4));
  graph.begin_pass({.color = {{target}}});
  graph.draw(pipeline(placed_and_textured()),
             {.count = 4,
              .bind = {{sketched("G"), sampler()}, graph.data(bytes_of(Material{})), place},
              .push = bytes_of(Tints{})});
  graph.end_pass();
  const Program program = must(device_.compile(graph, {.max_recordings = 1}));
  for (const float at : {0.0F, 1.0F, 2.0F, 3.0F}) {
    run(program, {{place, holding("place", std::vector{box_at(at, 3 - at, 1, 1)})}});
  }
  EXPECT_EQ(sketch_of(target), "...G ..G. .G.. G...");
}

TEST_P(GraphicsStages, EachGetTheConstantsThatTheyDeclare) {
  const auto seen = [&](std::vector<Constant> constants) {
    const Texture target = texture({.format = Format::rgba8unorm});
    Graph graph;
    begin_clearing(graph, target);
    graph.draw(pipeline({.vertex = shader("tuned"),
                         .fragment = shader("retuned"),
                         .constants = std::move(constants)}),
               {.count = 3});
    graph.end_pass();
    run(graph);
    return octets_of(target);
  };
  EXPECT_EQ(seen({}), (Octets{1, 1, 3, 0}));
  EXPECT_EQ(seen({{"level", 20}, {"doubled", true}}), (Octets{40, 20, 3, 0}));
  EXPECT_EQ(seen({{0, 5}, {7, 9.0}}), (Octets{5, 5, 9, 0}));
}

TEST_P(GraphicsStages, AFragmentShadersStoresReachWhatFollows) {
  SKIP_WITHOUT(capability::fragment_stores);
  const Buffer count = zeroed("count", 4);
  const Buffer copied = zeroed("copied", 20);
  const Texture places =
      texture({.format = Format::r32uint, .size = kCanvas, .usage = TextureUsage::storage});
  const RenderPipeline tally = pipeline({.fragment = shader("tally")});
  Graph graph;
  for (const Vec4& box : {box_at(1, 1, 3, 2), box_at(0, 0, 1, 1)}) {
    begin_clearing(graph, canvas());
    draw_quad(graph, tally, {box}, {.bind = {count, places}});
    graph.end_pass();
  }
  graph.copy(count, copied.slice(0, 4));
  graph.copy(places, copied.slice(4), {.origin = {0, 2}, .size = {4, 1}});
  run(graph);
  EXPECT_EQ(words_in(copied), (Words{7, 0, 121, 122, 123}));
}

TEST_P(GraphicsStages, AVertexShadersStoresReachWhatFollows) {
  SKIP_WITHOUT(capability::vertex_stores);
  const Buffer notes = zeroed("notes", 16);
  Graph graph;
  graph.begin_pass({.depth_stencil = {canvas(Format::depth16unorm)}});
  graph.draw(must(device_.create_render_pipeline({.vertex = shader("note"),
                                                  .primitive = {Topology::point_list},
                                                  .depth_stencil = {Format::depth16unorm}})),
             {.count = 2, .first = 1, .bind = {notes}});
  graph.end_pass();
  advance(graph, notes, 1);
  run(graph);
  EXPECT_EQ(words_in(notes), advanced({0, 101, 102, 0}, 1));
}

TEST_P(GraphicsStages, AVertexShaderTakesAMatrixAndSamplesWhatWasJustRendered) {
  VertexBufferLayout matrices{.stride = 64, .per_instance = true};
  for (std::uint32_t i = 0; i < 4; ++i) {
    matrices.attributes.push_back({3 + i, VertexFormat::float32x4, 16 * i});
  }
  const RenderPipeline terrain = pipeline({.vertex = shader("terrain"),
                                           .vertex_buffers = {matrices},
                                           .primitive = {Topology::point_list}});
  const std::vector<Vec4> columns{{0.25},     {0, 0.125}, {}, {0, 0, 0, 1},  //
                                  {0, -0.25}, {-0.5},     {}, {0.25, -0.5, 0, 1}};
  const Texture colors = sketched("RR");
  const Texture target = canvas();
  Graph graph;
  graph.begin_pass({.color = {{colors}}});
  draw_quad(graph, pipeline(), {{0, 1, 1, -1}, kBlue});
  graph.end_pass();
  begin_clearing(graph, target);
  graph.draw(terrain, {.count = 1,
                       .instances = 2,
                       .vertices = {graph.data(bytes_of(columns))},
                       .bind = {{colors, sampler()}}});
  graph.end_pass();
  graph.copy(sketched("KK"), colors);
  run(graph);
  EXPECT_EQ(sketch_of(target), ".... ..R. .... B...");
}

TEST_P(GraphicsStages, AVertexShaderPullsVerticesFromAnAddressInOrderWithTheirWriters) {
  SKIP_WITHOUT(capability::buffer_address);
  const RenderPipeline pulled =
      pipeline({.vertex = shader("pulled"), .primitive = {Topology::point_list}});
  const Buffer vertex = zeroed("vertex", sizeof(Vertex));
  const std::uint64_t address = must(vertex.address());
  const std::array targets{canvas(), canvas()};
  Graph graph;
  for (const int i : {0, 1}) {
    graph.copy(graph.data(bytes_of(Vertex{point_at(0.5F + static_cast<float>(i), 0.5)})), vertex);
    DrawDesc desc{.count = 1, .push = bytes_of(address)};
    if (i == 0) desc.touches = {{vertex, Access::read}};
    begin_clearing(graph, targets[i]);
    graph.draw(pulled, desc);
    graph.end_pass();
  }
  graph.fill(vertex, 0);
  run(graph);
  EXPECT_EQ(sketch_of(targets[0]), "W... .... .... ....");
  EXPECT_EQ(sketch_of(targets[1]), ".W.. .... .... ....");
  EXPECT_EQ(must(device_.explain(graph)).levels.size(), 5U);
}

TEST_P(GraphicsStages, OneDrawReadsStorageThatAnotherOfItsPassWrites) {
  SKIP_WITHOUT(capability::fragment_stores);
  const Buffer words = zeroed("words", 8);
  const Texture target = canvas();
  Graph graph;
  graph.fill(words, texels_of("G")[0]);
  begin_clearing(graph, target);
  draw_quad(graph, pipeline({.fragment = shader("put_word")}), {}, {.bind = {words}});
  draw_quad(graph, pipeline({.fragment = shader("get_word")}), {}, {.bind = {words}});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(target), rows_of("GGGG"));
  EXPECT_EQ(words_in(words), (Words{texels_of("G")[0], 7}));
  // Synchronisation validation goes by bound ranges, and does not see that the words differ.
  for (const std::string& error : take_validation_errors()) {
    EXPECT_TRUE(error.contains("READ-AFTER-WRITE") && error.contains("another vkCmdDraw")) << error;
  }
}

}  // namespace
}  // namespace halyard::test
