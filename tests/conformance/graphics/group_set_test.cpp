// Draws that take a bind group for each set.
#include <random>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

/// The Material block of placed.vert and textured.frag.
struct Paints {
  Vec4 early{};
  Vec4 late{0, 0, 0, 1};
};
struct alignas(256) Place {
  Vec4 box;
};

/// Set 0 of those shaders, out of order and with an entry that neither uses.
BindGroupLayout material_layout() {
  return {{1, BindingKind::uniform_buffer},
          {7, BindingKind::sampled_texture},
          {0, BindingKind::combined_texture}};
}
BindGroupLayout place_layout() { return {{0, BindingKind::uniform_buffer, true}}; }

class GraphicsGroups : public GraphicsConformance {
 protected:
  static RenderPipelineDesc textured(std::vector<BindGroupLayout> layouts) {
    return {.vertex = shader("placed"),
            .fragment = shader("textured"),
            .primitive = {Topology::triangle_strip},
            .layouts = std::move(layouts)};
  }
  RenderPipeline laid_out() { return pipeline(textured({material_layout(), place_layout()})); }

  BindGroup material(const Range& colors, const Texture& image, const Texture& unused) const {
    return must(device_.create_bind_group({.label = "paint",
                                           .bind = {colors, unused, {image, sampler()}},
                                           .layout = material_layout()}));
  }
  BindGroup material(const Texture& image) const {
    return material(holding("material", std::vector{Paints{}}), image, image);
  }
  BindGroup place(const Buffer& places) const {
    return must(device_.create_bind_group(
        {.label = "spot", .bind = {places.slice(0, sizeof(Vec4))}, .layout = place_layout()}));
  }
  Buffer columns() const {
    return holding("columns", std::vector<Place>{
                                  {column_at(0)}, {column_at(1)}, {column_at(2)}, {column_at(3)}});
  }

  static void draw(Graph& graph, const RenderPipeline& with, const List<BoundGroup>& groups) {
    const std::array<float, 2> tints{};
    graph.draw(with, {.count = 4, .push = bytes_of(tints), .bind_groups = groups});
  }

  void expect_random_draws_to_paint_their_pixels();
};
INSTANTIATE_TEST_SUITE_P(, GraphicsGroups, testing::ValuesIn(devices_under_test()), device_suffix);

TEST_P(GraphicsGroups, AreBoundAgainAfterAPipelineThatHasNoSets) {
  const RenderPipeline unbound =
      pipeline({.vertex = shader("cover"), .fragment = shader("facing")});
  const BindGroup green = material(sketched("G"));
  const BindGroup spot = place(holding("all", std::vector<Place>{{box_at(0, 0, 4, 4, kCanvas)}}));
  for (const RenderPipeline& bound : {laid_out(), pipeline(textured({}))}) {
    EXPECT_EQ(painted([&](Graph& graph) {
                draw(graph, bound, {green, {spot, 0}});
                graph.draw(unbound, {.count = 3, .bind_groups = {green, {spot, 0}}});
                draw(graph, bound, {green, {spot, 0}});
              }),
              rows_of("GGGG"));
  }
}

/// Each draw paints a pixel of its own, with a random pipeline, material and way of binding.
void GraphicsGroups::expect_random_draws_to_paint_their_pixels() {
  constexpr Extent kSize{32, 32};
  constexpr std::uint32_t kMaterials = 5;
  RenderPipelineDesc plain = textured({material_layout(), place_layout()});
  plain.fragment = shader("paint");
  const std::array pipelines{laid_out(), pipeline(textured({})), pipeline(plain)};
  const Sampler nearest = sampler();
  const std::array images{sketched("K"), sketched("B")};
  std::vector<Buffer> colors;
  std::vector<BindGroup> materials;
  for (std::uint32_t i = 0; i < kMaterials; ++i) {
    colors.push_back(holding("material", std::vector{Paints{{static_cast<float>(i) / 255}}}));
    materials.push_back(material(colors.back(), images[i % 2], images[0]));
  }
  std::vector<Place> boxes;
  for (std::uint32_t y = 0; y < kSize.height; ++y) {
    for (std::uint32_t x = 0; x < kSize.width; ++x) {
      boxes.push_back({box_at(static_cast<float>(x), static_cast<float>(y), 1, 1, kSize)});
    }
  }
  const Buffer places = holding("places", boxes);
  const BindGroup spot = place(places);

  std::mt19937 random(first_seed());
  Words expected(boxes.size());
  Graph graph;
  const TextureSlot slot = graph.texture_slot("target", {Format::rgba8unorm, kSize});
  graph.begin_pass({.color = {{slot}}});
  std::size_t which = 0;
  std::uint32_t paint = 0;
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    if (random() % 4 == 0) which = random() % pipelines.size();
    if (random() % 4 == 0) paint = static_cast<std::uint32_t>(random() % kMaterials);
    if (random() % 100 == 0) {
      graph.end_pass();
      graph.begin_pass({.color = {{slot}}});
    }
    const std::size_t pixel = i * std::size_t{389} % boxes.size();
    const std::array<float, 2> tints{};
    const bool samples = which != 2;
    DrawDesc desc{.count = random() % 10 == 0 ? 0U : 4U, .push = bytes_of(tints)};
    const Range box = places.slice(pixel * sizeof(Place), sizeof(Vec4));
    const auto way = random() % 8;
    if (way < 5) {
      desc.bind_groups = {materials[paint], {spot, pixel * sizeof(Place)}};
    } else if (way == 5) {
      desc.bind_groups = {materials[paint]};
      desc.bind = {graph.data(bytes_of(boxes[pixel].box))};
    } else if (samples) {
      desc.bind = {{images[paint % 2], nearest}, colors[paint], box};
    } else {
      desc.bind = {colors[paint], box};
    }
    graph.draw(pipelines[which], desc);
    if (desc.count == 0) continue;
    expected[pixel] = paint | (samples ? 0xFF000000 | (paint % 2 * 0xFF0000) : 0);
  }
  graph.end_pass();

  const auto seen = [&](const auto& work) {
    const Texture target = texture({.format = Format::rgba8unorm, .size = kSize});
    Conformance::run(work, {{slot, target}});
    return words_of(target);
  };
  EXPECT_SAME(seen(graph), expected);
  for (const Layouts layouts : {Layouts::planned, Layouts::canonical, Layouts::per_signature}) {
    EXPECT_SAME(seen(must(device_.compile(graph, {.layouts = layouts}))), expected);
  }
}

TEST_P(GraphicsGroups, MixWithListsAndServeAnyPipelineThatUsesASubset) {
  expect_random_draws_to_paint_their_pixels();
}

TEST_P(GraphicsGroups, DoSoOnADriverThatCanKeepFewSets) {
  reopen({.backends = {.options = {{"vulkan.max_map_count", "1024"}}}});
  expect_random_draws_to_paint_their_pixels();
}

TEST_P(GraphicsGroups, AreBoundOnlyWhenTheyChangeAndWriteNoDescriptor) {
  SKIP_WITHOUT_SETS();
  const RenderPipeline with = laid_out();
  const BindGroup red = material(sketched("R"));
  const BindGroup green = material(sketched("G"));
  const BindGroup spot = place(columns());
  const Texture target = canvas();
  Graph graph;
  begin_clearing(graph, target);
  draw(graph, with, {red, {spot, 0}});
  draw(graph, with, {red, {spot, 256}});
  draw(graph, with, {green, {spot, 256}});
  draw(graph, with, {green, {spot, 256}});
  draw(graph, with, {red, {spot, 768}});
  graph.end_pass();
  const Counters before = device_.counters();
  Conformance::run(graph);
  EXPECT_EQ(device_.counters().descriptor_writes, before.descriptor_writes);
  EXPECT_EQ(device_.counters().set_binds, before.set_binds + 4);
  EXPECT_EQ(sketch_of(target), rows_of("RG.R"));
}

TEST_P(GraphicsGroups, OrderAPassByWhatItsShadersUse) {
  const RenderPipeline with = laid_out();
  const Texture image = sketched("K");
  const Texture target = canvas();
  // The target is in the group too, where no shader looks.
  const BindGroup paint = material(holding("material", std::vector{Paints{}}), image, target);
  const Buffer places = columns();
  const BindGroup spot = place(places);
  Graph graph;
  graph.copy(sketched("G"), image);
  graph.copy(graph.data(bytes_of(row_at(3))), places.slice(512, sizeof(Vec4)));
  begin_clearing(graph, target);
  draw(graph, with, {paint, {spot, 0}});
  draw(graph, with, {paint, {spot, 512}});
  graph.end_pass();
  graph.fill(places, 0);
  graph.copy(sketched("R"), image);
  run(graph);
  EXPECT_EQ(sketch_of(target), "G... G... G... GGGG");
}

TEST_P(GraphicsGroups, AreCheckedAgainstEachDraw) {
  const RenderPipeline with = laid_out();
  const Texture target = canvas();
  const BindGroup paint = material(sketched("R"));
  const BindGroup spot = place(columns());
  const auto verdict = [&](const List<BoundGroup>& groups) {
    Graph graph;
    begin_clearing(graph, target);
    draw(graph, with, {paint, {spot, 0}});
    draw(graph, with, groups);
    graph.end_pass();
    return verdict_on(graph);
  };
  const BindGroup empty;
  const BindGroup feeds_back = material(target);
  EXPECT_OK(verdict({paint, {spot, 768}}));
  EXPECT_ERROR(verdict({paint}), binding_mismatch, "set 1");
  EXPECT_ERROR(verdict({{}, {spot, 0}}), binding_mismatch, "set 0");
  EXPECT_ERROR(verdict({empty, {spot, 0}}), binding_mismatch, "set 0");
  EXPECT_ERROR(verdict({paint, spot}), binding_mismatch, "spot", 1, 0);
  EXPECT_ERROR(verdict({{paint, 0}, {spot, 0}}), binding_mismatch, "paint", 0, 1);
  EXPECT_ERROR(verdict({paint, {spot, 2}}), misaligned, "spot", 2);
  EXPECT_ERROR(verdict({paint, {spot, 1024}}), out_of_range, "spot", 1008);
  EXPECT_ERROR(verdict({paint, {spot, std::uint64_t{1} << 32}}), out_of_range, "spot");
  EXPECT_ERROR(verdict({paint, {spot, -256}}), out_of_range, "spot");
  EXPECT_ERROR(verdict({{spot, 0}, {spot, 0}}), binding_mismatch, "set 0", "combined texture");
  EXPECT_ERROR(verdict({feeds_back, {spot, 0}}), overlap, "target");
  const BindGroup too_small = material(zeroed("small", 16), sketched("R"), target);
  EXPECT_ERROR(verdict({too_small, {spot, 0}}), binding_mismatch, "paint", 16, 32);
}

TEST_P(GraphicsGroups, PairTexturesWithTheSamplersOfOtherGroups) {
  const Kernel probe = kernel("probe_pair");
  const BindGroupLayout first = layout_of(probe.entry_point().bindings, 0);
  const BindGroupLayout second = layout_of(probe.entry_point().bindings, 1);
  const Buffer seen = zeroed("seen", 16);
  const Texture ramp = texture(
      {.format = Format::r32float, .size = {2, 1}, .data = bytes_of(std::array{2.0F, 4.0F})});
  const BindGroup images = must(device_.create_bind_group(
      {.bind = {holding("points", std::vector{Vec4{0.4375}}), seen, ramp, ramp}, .layout = first}));
  const BindGroup samplers = must(device_.create_bind_group(
      {.bind = {sampler(), sampler({.label = "smooth", .mag_filter = Filter::linear})},
       .layout = second}));
  Graph graph;
  graph.dispatch(probe, {.bind_groups = {images, samplers}});
  if (!support(Format::r32float).filterable) {
    EXPECT_ERROR(verdict_on(graph), binding_mismatch, "r32float", "smooth");
    return;
  }
  run(graph);
  EXPECT_EQ(numbers_from(words_in(seen), Numeric::floating), (Numbers{2, 2, 2.75, 0}));
}

TEST_P(GraphicsGroups, APipelineIsCheckedAgainstItsLayouts) {
  const auto create = [&](std::vector<BindGroupLayout> layouts) {
    return device_.create_render_pipeline(completed(textured(std::move(layouts))));
  };
  const auto with_image = [&](LayoutEntry image) {
    image.kind = BindingKind::combined_texture;
    return create({{image, {1, BindingKind::uniform_buffer}}, place_layout()});
  };
  const RenderPipeline reflected = pipeline(textured({}));
  EXPECT_OK(create({layout_of(reflected.bindings(), 0), layout_of(reflected.bindings(), 1)}));
  EXPECT_ERROR(create({material_layout()}), binding_mismatch, "place", "set 1");
  EXPECT_ERROR(create({material_layout(), {{0, BindingKind::storage_buffer}}}), binding_mismatch,
               "place", "uniform buffer");
  EXPECT_ERROR(with_image({.dimension = Dimension::cube}), binding_mismatch, "image", "dimension");
  EXPECT_ERROR(with_image({.array_size = 2}), binding_mismatch, "image", "array size");
  EXPECT_ERROR(with_image({.numeric = Numeric::signed_integer}), binding_mismatch, "numeric");
  EXPECT_ERROR(with_image({.compares = true}), binding_mismatch, "comparison");
  EXPECT_ERROR(with_image({.dynamic_offset = true}), invalid_argument, "dynamic offset");
  EXPECT_ERROR(create(std::vector(9, place_layout())), limit_exceeded, 9);
}

}  // namespace
}  // namespace halyard::test
