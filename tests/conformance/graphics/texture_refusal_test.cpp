// Bad input about textures, samplers, copies, bindings and slots.
#include <cmath>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsBadTextures);
HALYARD_CONFORMANCE_SUITE(WithoutGraphics);

TEST_P(WithoutGraphics, TexturesSamplersAndPipelinesAreRefused) {
  reopen({.disable = {"graphics"}});
  EXPECT_ERROR(device_.create_texture({.format = Format::rgba8unorm}), unsupported, "graphics");
  EXPECT_ERROR(device_.create_sampler(), unsupported, "graphics");
  EXPECT_ERROR(device_.create_render_pipeline({}), unsupported, "graphics");
  Graph graph;
  begin_clearing(graph, graph.transient_texture("scratch", {Format::rgba8unorm}));
  graph.end_pass();
  EXPECT_ERROR(device_.compile(graph), unsupported, "graphics");
  EXPECT_ERROR(device_.submit(graph), unsupported, "graphics");
}

/// Shapes that no device has, with what the error names.
std::vector<std::pair<TextureShape, Mention>> impossible_shapes() {
  using enum Dimension;
  constexpr Format kUsual = Format::rgba8unorm;
  return {{{}, "format"},
          {{static_cast<Format>(200)}, "format"},
          {{kUsual, {4, 0}}, 0},
          {{kUsual, {4, 4, 3}}, 3},
          {{kUsual, {4, 4}, static_cast<Dimension>(77)}, "dimension"},
          {{kUsual, {4, 5, 6}, cube}, 5},
          {{kUsual, {4, 4, 7}, cube}, 7},
          {{kUsual, {4, 4, 9}, cube_array}, 9},
          {{kUsual, {4, 2}, d1}, 2},
          {{kUsual, {4, 4}, d2, 0}, "mips"},
          {{kUsual, {7, 7}, d2, 4}, 4},
          {{kUsual, {8, 8}, d2, 1, 0}, "samples"},
          {{kUsual, {8, 8}, d2, 1, 3}, 3},
          {{kUsual, {8, 8}, d2, 2, 4}, "samples"},
          {{kUsual, {8, 8, 8}, d3, 1, 4}, "samples"},
          {{Format::depth32float, {4, 4, 4}, d3}, "depth32float"},
          {{Format::bc1_rgba_unorm, {6, 8}}, 6},
          {{Format::astc_8x5_unorm, {8, 8}}, "block"}};
}

TEST_P(GraphicsBadTextures, AnImpossibleShapeIsRefusedForATextureASlotAndATransient) {
  for (const auto& [shape, named] : impossible_shapes()) {
    SCOPED_TRACE(to_string(shape));
    EXPECT_ERROR(device_.create_texture(
                     {"odd", shape.format, shape.size, shape.dimension, shape.mips, shape.samples}),
                 invalid_argument, "odd", named);
    for (const bool slot : {false, true}) {
      Graph graph;
      begin_clearing(
          graph, slot ? graph.texture_slot("odd", shape) : graph.transient_texture("odd", shape));
      graph.end_pass();
      EXPECT_ERROR(verdict_on(graph), invalid_argument, "odd", named);
    }
  }
}

TEST_P(GraphicsBadTextures, MoreThanTheDeviceHasIsRefused) {
  const auto expect_refused = [&](Extent size, Dimension dimension, std::uint32_t limit) {
    EXPECT_ERROR(device_.create_texture({"vast", Format::r8unorm, size, dimension}), limit_exceeded,
                 "vast", limit);
    Graph graph;
    graph.copy(graph.data(bytes_of(0U)),
               graph.transient_texture("vast", {Format::r8unorm, size, dimension}), {.size = {}});
    EXPECT_ERROR(device_.submit(graph), limit_exceeded, "vast", limit);
    EXPECT_ERROR(device_.compile(graph), limit_exceeded, "vast", limit);
  };
  const Limits& most = limits();
  expect_refused({1, most.max_texture_size + 1}, Dimension::d2, most.max_texture_size);
  expect_refused({1, 1, most.max_texture_layers + 1}, Dimension::d2_array, most.max_texture_layers);
  expect_refused({1, 1, most.max_texture_size_3d + 1}, Dimension::d3, most.max_texture_size_3d);

  EXPECT_ERROR(
      device_.create_texture(
          {.label = "stored", .format = Format::depth32float, .usage = TextureUsage::storage}),
      unsupported, "stored", "depth32float");
  if ((support(Format::rgba8unorm).samples & 64) == 0) {
    EXPECT_ERROR(device_.create_texture({.format = Format::rgba8unorm, .samples = 64}), unsupported,
                 64);
  }
}

TEST_P(GraphicsBadTextures, FirstDataIsOfWholeMips) {
  const auto create = [&](std::size_t size, std::uint32_t mips, std::uint32_t samples = 1) {
    return device_.create_texture({"logo",
                                   Format::rgba8unorm,
                                   {2, 2},
                                   Dimension::d2,
                                   mips,
                                   samples,
                                   TextureUsage::usual,
                                   bytes_of(Octets(size))});
  };
  EXPECT_ERROR(create(15, 1), invalid_argument, "logo", 15);
  EXPECT_ERROR(create(18, 2), invalid_argument, "logo", 18);
  EXPECT_ERROR(create(20, 1), out_of_range, "logo", 20);
  EXPECT_ERROR(create(16, 1, 4), invalid_argument, "logo", "samples");
  EXPECT_ERROR(
      device_.create_texture(
          {.label = "logo", .format = Format::r8unorm, .usage = static_cast<TextureUsage>(64)}),
      invalid_argument, "logo", "usage");
}

TEST_P(GraphicsBadTextures, ASamplersSettingsAgree) {
  const auto create = [&](SamplerDesc desc) {
    desc.label = "soft";
    return device_.create_sampler(desc);
  };
  EXPECT_ERROR(create({.mip_filter = static_cast<Filter>(9)}), invalid_argument, "soft", 9);
  EXPECT_ERROR(create({.address_w = static_cast<AddressMode>(9)}), invalid_argument, "soft", 9);
  EXPECT_ERROR(create({.border_color = BorderColor{9}}), invalid_argument, "soft", 9);
  EXPECT_ERROR(create({.lod_bias = NAN}), invalid_argument, "soft", "lod_bias");
  EXPECT_ERROR(create({.compare = static_cast<Compare>(9)}), invalid_argument, "soft", 9);
  EXPECT_ERROR(create({.min_lod = 3, .max_lod = 2}), invalid_argument, "soft", "lod");
  EXPECT_ERROR(create({.min_lod = NAN}), invalid_argument, "soft", "lod");
  EXPECT_ERROR(create({.anisotropy = 4}), invalid_argument, "soft", "anisotropy");
}

TEST_P(GraphicsBadTextures, ABoxStaysInsideItsTextureAndItsBytes) {
  const Texture image = texture({"atlas", Format::rgba8unorm, {8, 4, 2}, Dimension::d2_array, 2});
  const Buffer buffer = zeroed("pixels", 256);
  // All four ways to move texels give one answer.
  const auto expect = [&](const TextureView& view, const TexelCopyDesc& desc, std::size_t size,
                          ErrorCode code, const Mention& named) {
    Octets bytes(size);
    Graph to;
    to.copy(buffer.slice(0, size), view, desc);
    Graph from;
    from.copy(view, buffer.slice(0, size), desc);
    EXPECT_TRUE(failed_with(error_of(verdict_on(to)), code, {named}));
    EXPECT_TRUE(failed_with(error_of(verdict_on(from)), code, {named}));
    EXPECT_TRUE(failed_with(error_of(device_.upload(view, bytes_of(bytes), desc)), code, {named}));
    EXPECT_TRUE(
        failed_with(error_of(device_.read(view, writable_bytes_of(bytes), desc)), code, {named}));
  };
  using enum ErrorCode;
  expect({}, {}, 256, invalid_argument, "empty");
  expect(image.mip(2), {}, 256, out_of_range, "atlas");
  expect(image.layer(1).layer(1), {}, 256, out_of_range, "atlas");
  expect(image.view({.first_layer = kAll, .layers = 2}), {}, 256, out_of_range, "atlas");
  expect(image.view({.aspect = Aspect::stencil}), {}, 256, invalid_argument, "atlas");
  expect(image, {.origin = {9, 0}}, 256, out_of_range, "atlas");
  expect(image.mip(1), {.size = {5, 1, 1}}, 256, out_of_range, "atlas");
  expect(image.layer(0), {.size = {1, 1, 2}}, 256, out_of_range, "atlas");
  expect(image, {.origin = {2, 0}, .size = {kAll - 1, 1, 1}}, 256, out_of_range, "atlas");
  expect(image, {}, 252, out_of_range, 256);
  expect(image, {.row_pitch = 1 << 28, .rows_per_image = 16}, 256, out_of_range, 256);
  expect(image, {.row_pitch = 28}, 256, invalid_argument, 28);
  expect(image, {.rows_per_image = 3}, 256, invalid_argument, 3);
  expect(canvas(Format::rgba8unorm, 4), {}, 256, invalid_argument, "samples");
  expect(canvas(Format::depth24plus), {}, 256, unsupported,
         has(capability::depth_stencil_copy) ? "depth24plus" : "depth-stencil-copy");
  if (has(capability::compressed_read) && support(Format::bc1_rgba_unorm).available) {
    const Texture blocks = texture({"blocks", Format::bc1_rgba_unorm, {8, 8}});
    expect(blocks, {.origin = {2, 0}}, 256, misaligned, "blocks");
    expect(blocks, {.size = {6, 4}}, 256, misaligned, "blocks");
  }

  Graph graph;
  graph.copy(buffer.slice(2), image.layer(0), {.label = "shifted"});
  EXPECT_ERROR(verdict_on(graph), misaligned, "shifted", 2, 4);
  graph.clear();
  graph.copy(image.layer(0), buffer, {.row_pitch = 34});
  EXPECT_ERROR(verdict_on(graph), misaligned, 34, 4);
  graph.clear();
  graph.copy(image, graph.data(bytes_of(Octets(256))));
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "read-only");
  EXPECT_ERROR(device_.upload(graph.transient_texture("scratch", {Format::r32uint}), bytes_of(0U)),
               invalid_argument);
}

TEST_P(GraphicsBadTextures, ACopyIsBetweenLikeTexturesAndApart) {
  const auto copy = [&](const TextureView& from, const TextureView& to, TextureCopyDesc desc = {}) {
    desc.label = "blit";
    Graph graph;
    graph.copy(from, to, desc);
    return verdict_on(graph);
  };
  const Texture image = canvas();
  EXPECT_ERROR(copy(image, canvas(Format::r16uint)), invalid_argument, "blit", "r16uint");
  EXPECT_ERROR(copy(canvas(Format::depth32float), canvas(Format::r32float)), invalid_argument,
               "blit", "depth32float");
  EXPECT_ERROR(copy(canvas(Format::rgba8unorm, 4), image), invalid_argument, "blit", "samples");
  EXPECT_ERROR(copy(image, canvas(), {.to = {1, 0}}), out_of_range, "blit", "canvas");
  EXPECT_ERROR(copy(image, image, {.to = {2, 2}, .size = {1, 1}}), overlap, "blit", "canvas");
  EXPECT_ERROR(copy(canvas(Format::depth16unorm), canvas(Format::depth16unorm), {.size = {2, 2}}),
               invalid_argument, "blit", "canvas");
}

TEST_P(GraphicsBadTextures, ABindingIsOfTheKindThatItsShaderDeclares) {
  const Buffer points = zeroed("points", 16);
  const Buffer seen = zeroed("seen", 16);
  const auto bound = [&](const std::string& name, const List<Binding>& images) {
    std::vector<Binding> bind{points, seen};
    bind.insert(bind.end(), images.begin(), images.end());
    const Kernel looks = must(
        device_.create_kernel({.bundle = bundle_named("probe_" + name), .build = Build::deferred}));
    Graph graph;
    graph.dispatch(looks, {.bind = bind});
    const Result<> verdict = verdict_on(graph);
    const auto group = device_.create_bind_group({.kernel = looks, .bind = bind});
    EXPECT_TRUE(verdict || failed_with(error_of(group), verdict.error().code, {}));
    return verdict;
  };
  const Texture image = canvas();
  const Sampler how = sampler();
  const Sampler compares = sampler({.label = "compares", .compare = Compare::less});
  const Sampler smooth = sampler({.label = "smooth", .mag_filter = Filter::linear});
  const Texture depth = canvas(Format::depth32float);
  const Texture layers = texture({"layers", Format::rgba8unorm, {4, 2, 6}, Dimension::d2_array});
  for (const Binding& wrong : std::vector<Binding>{{}, points, image, how, {image, Sampler()}}) {
    EXPECT_ERROR(bound("2d", {wrong}), binding_mismatch, "image");
  }
  EXPECT_ERROR(bound("pair", {{image, how}, image, {}, how, how}), binding_mismatch, "first");
  EXPECT_ERROR(bound("2d", {{layers, how}}), binding_mismatch, "layers", "2d");
  EXPECT_ERROR(bound("cube", {{layers, how}}), binding_mismatch, "layers", "cube");
  EXPECT_ERROR(bound("3d", {{image, how}}), binding_mismatch, "canvas", "3d");
  EXPECT_ERROR(bound("uint", {{image, how}}), binding_mismatch, "canvas", "rgba8unorm");
  EXPECT_ERROR(bound("samples", {{image, how}}), binding_mismatch, "canvas", "sample");
  EXPECT_ERROR(bound("2d", {{canvas(Format::rgba8unorm, 4), how}}), binding_mismatch, "sample");
  EXPECT_ERROR(bound("shadow", {{image, compares}}), binding_mismatch, "canvas", "depth");
  EXPECT_ERROR(bound("shadow", {{depth, how}}), binding_mismatch, "compar");
  EXPECT_ERROR(bound("2d", {{depth, compares}}), binding_mismatch, "compar");
  EXPECT_ERROR(bound("uint", {{canvas(Format::r32uint), smooth}}), binding_mismatch, "r32uint");
  const Texture hidden =
      texture({.label = "hidden", .format = Format::rgba8unorm, .usage = TextureUsage::target});
  EXPECT_ERROR(bound("2d", {{hidden, how}}), binding_mismatch, "hidden", "sampled");

  const std::vector<Binding> images(3, image);
  const std::vector<Binding> samplers(2, how);
  const std::vector<Binding> combined(2, {image, how});
  const auto lists = [&](const Binding& first) {
    return bound("lists", {first, Binding::array(samplers), Binding::array(combined)});
  };
  EXPECT_OK(lists(Binding::array(images)));
  EXPECT_ERROR(lists(image), binding_mismatch, "images", 3);
  EXPECT_ERROR(lists(Binding::array(std::span(images).first(2))), binding_mismatch, "images", 2, 3);
  EXPECT_ERROR(lists(Binding::array(std::vector<Binding>{image, how, image})), binding_mismatch,
               "images");
}

TEST_P(GraphicsBadTextures, AStorageTextureHasTheUsageAndTheFormat) {
  const auto stirred = [&](const TextureView& source, const TextureView& state) {
    Graph graph;
    graph.dispatch(kernel("stir"), {.bind = {{source, sampler()}, state}, .push = bytes_of(0U)});
    return verdict_on(graph);
  };
  const auto stored = [&](Format format) {
    return texture({.label = "stored",
                    .format = format,
                    .usage = TextureUsage::sampled | TextureUsage::storage});
  };
  const Texture words = stored(Format::r32uint);
  EXPECT_ERROR(stirred(words, canvas(Format::r32uint)), binding_mismatch, "canvas", "storage");
  EXPECT_ERROR(stirred(words, stored(Format::rgba32uint)), binding_mismatch, "rgba32uint",
               "r32uint");
}

TEST_P(GraphicsBadTextures, ASlotIsGivenATextureThatFitsAndIsNotOtherwiseInUse) {
  const Texture fixed = canvas();
  Graph graph;
  const TextureSlot from = graph.texture_slot("from", fixed.shape());
  const TextureSlot to = graph.texture_slot("to", fixed.shape());
  graph.copy(fixed, to);
  graph.copy(from, to);
  graph.begin_pass({.color = {{to}}});
  graph.end_pass();
  const Program program = must(device_.compile(graph));
  const auto submit = [&](const List<SlotBinding>& slots) {
    const auto replayed = device_.submit(program, slots);
    const auto once = device_.submit(graph, slots);
    EXPECT_TRUE(replayed ? succeeded(error_of(once))
                         : failed_with(error_of(once), replayed.error().code, {}));
    return replayed;
  };
  const Texture other = canvas();
  const Texture source = canvas();
  EXPECT_OK(submit({{from, source}, {to, other}}));
  EXPECT_ERROR(submit({{from, fixed}, {to, other}}), overlap, "from", "copied");
  EXPECT_ERROR(submit({{from, source}}), binding_mismatch, "to");
  EXPECT_ERROR(submit({{from, source}, {to, Texture()}}), invalid_argument, "to");
  EXPECT_ERROR(submit({{from, source}, {to, sketched("R")}}), binding_mismatch, "to", "sketch");
  EXPECT_ERROR(submit({{from, canvas(Format::r32uint)}, {to, other}}), binding_mismatch, "r32uint");
  const Texture sampled = texture({.label = "photo",
                                   .format = Format::rgba8unorm,
                                   .size = kCanvas,
                                   .usage = TextureUsage::sampled});
  EXPECT_ERROR(submit({{from, source}, {to, sampled}}), binding_mismatch, "photo", "target");
  EXPECT_ERROR(submit({{from, other}, {to, other}}), overlap, "from", "to");
  EXPECT_ERROR(submit({{from, other}, {to, fixed}}), overlap, "to", "canvas");
  EXPECT_ERROR(device_.submit(program, {{from, source}, {to, other}}, {.queue = Queue::transfer}),
               invalid_argument, "transfer");
}

TEST_P(GraphicsBadTextures, ObjectsOfAnotherDeviceOrGraphAreRefused) {
  const Device other = must(open());
  const Texture foreign = must(other.create_texture({"foreign", Format::rgba8unorm, kCanvas}));
  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  const auto shown = [&](const RenderPipeline& with, const TextureView& image, const Sampler& how) {
    Graph graph;
    begin_clearing(graph, canvas());
    graph.draw(with, {.count = 3, .bind = {image, how}});
    graph.end_pass();
    return verdict_on(graph);
  };
  EXPECT_ERROR(shown(show, foreign, sampler()), invalid_argument, "device");
  EXPECT_ERROR(shown(show, canvas(), must(other.create_sampler())), invalid_argument, "device");
  EXPECT_ERROR(shown(must(other.create_render_pipeline(
                         completed({.vertex = shader("cover"), .fragment = shader("show")}))),
                     canvas(), sampler()),
               invalid_argument, "device");
  EXPECT_ERROR(device_.upload(foreign, bytes_of(Words(16))), invalid_argument, "device");

  Graph graph;
  const TextureSlot slot = graph.texture_slot("slot", foreign.shape());
  EXPECT_ERROR(shown(show, slot, sampler()), invalid_argument, "graph");
  EXPECT_ERROR(device_.create_bind_group({.pipeline = show, .bind = {slot, sampler()}}),
               invalid_argument, "graph");
  graph.copy(canvas(), slot);
  EXPECT_ERROR(device_.submit(graph, {{slot, foreign}}), invalid_argument, "device");
}

TEST_P(GraphicsBadTextures, AGroupServesOnlyShadersThatTakeTheSameTextures) {
  const Buffer buffer = zeroed("buffer", 16);
  const Texture image = canvas();
  const BindGroup group =
      must(device_.create_bind_group({.label = "photos",
                                      .kernel = kernel("probe_2d"),
                                      .bind = {buffer, buffer, {image, sampler()}}}));
  std::vector<std::string> others{"3d", "uint", "shadow", "samples", "pair"};
  if (has(capability::texture_array_indexing)) others.emplace_back("chosen");
  for (const std::string& other : others) {
    const Kernel looks = must(device_.create_kernel(
        {.bundle = bundle_named("probe_" + other), .build = Build::deferred}));
    Graph graph;
    graph.dispatch(looks, {.bind_group = group});
    EXPECT_ERROR(verdict_on(graph), binding_mismatch, "photos", other);
  }

  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  Graph graph;
  begin_clearing(graph, image);
  graph.draw(show,
             {.count = 3,
              .bind_group =
                  must(device_.create_bind_group({.pipeline = show, .bind = {image, sampler()}}))});
  graph.end_pass();
  EXPECT_ERROR(verdict_on(graph), overlap, "canvas");
}

TEST_P(GraphicsBadTextures, OneLargerThanAnyMemoryIsAnError) {
  const std::uint32_t side = limits().max_texture_size;
  const TextureShape shape{
      Format::rgba32uint, {side, side, limits().max_texture_layers}, Dimension::d2_array};
  EXPECT_ERROR(device_.create_texture({"vast", shape.format, shape.size, shape.dimension}),
               out_of_memory, "vast");
  Graph graph;
  begin_clearing(graph, graph.transient_texture("vast", shape).layer(0));
  graph.end_pass();
  EXPECT_ERROR(device_.compile(graph), out_of_memory, side);
  EXPECT_ERROR(device_.submit(graph), out_of_memory, side);
}

}  // namespace
}  // namespace halyard::test
