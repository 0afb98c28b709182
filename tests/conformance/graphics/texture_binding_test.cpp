// How textures reach commands: as bindings of each kind, in groups, as slots and as transients.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsBindings);

constexpr TextureShape kWordsShape{Format::r32uint, kCanvas};
constexpr TextureUsage kEveryUsage =
    TextureUsage::sampled | TextureUsage::target | TextureUsage::storage;

/// What stir.comp makes of two textures of one size.
Words stirred(const Words& source, Words state, std::uint32_t salt) {
  for (std::size_t i = 0; i < state.size(); ++i) state[i] = state[i] * 3 + source[i] + salt;
  return state;
}

TEST_P(GraphicsBindings, TexturesAndSamplersPairUpAsTheShaderChooses) {
  const Sampler repeat = sampler({.address_u = AddressMode::repeat});
  EXPECT_EQ(probe("pair", {sketched("RK"), sketched("KR"), {}, sampler(), repeat}, {{1.25}, {0}}),
            (Numbers{0, 1, 1, 0, 1, 0, 1, 0}));
}

TEST_P(GraphicsBindings, EachElementOfAnArrayHasItsOwnTextureOrSampler) {
  const auto pair = [&](float first) {
    return texture({.format = Format::r32float,
                    .size = {2, 1},
                    .data = bytes_of(std::array<float, 2>{first, first + 1})});
  };
  const Sampler clamp = sampler();
  const Sampler repeat = sampler({.address_u = AddressMode::repeat});
  const std::vector<Binding> images{pair(10), pair(20), pair(30)};
  const std::vector<Binding> samplers{clamp, repeat};
  const std::vector<Binding> combined{{pair(40), repeat}, {pair(50), clamp}, {pair(60), clamp}};
  EXPECT_EQ(probe("lists",
                  {Binding::array(images), Binding::array(samplers),
                   Binding::array(std::span(combined).first(2))},
                  {{1.25}}),
            (Numbers{10, 31, 40, 51}));
  if (has(capability::texture_array_indexing)) {
    const std::vector<Vec4> points{{1.25, 0, 2}, {1.25, 0, 0}, {0, 0, 1}};
    EXPECT_EQ(channel(probe("chosen", {Binding::array(combined)}, points), 0),
              (Numbers{61, 40, 50}));
  }
}

TEST_P(GraphicsBindings, StorageTexturesAreWrittenAtTheViewsFirstMip) {
  const Texture volume = texture({.format = Format::rgba8unorm,
                                  .size = {4, 2, 4},
                                  .dimension = Dimension::d3,
                                  .mips = 3,
                                  .usage = TextureUsage::storage});
  const Texture layers = texture({.format = Format::rgba16sint,
                                  .size = {2, 1, 2},
                                  .dimension = Dimension::d2_array,
                                  .usage = TextureUsage::storage});
  Graph graph;
  graph.dispatch(kernel("stamp"),
                 {.groups = {2, 1, 2}, .bind = {volume.view({.first_mip = 1}), layers}});
  run(graph);
  EXPECT_EQ(words_of(volume, 0), Words(32));
  EXPECT_EQ(words_of(volume, 1), (Words{0xFF000000, 0xFF000001, 0xFF010000, 0xFF010001}));
  EXPECT_SAME(octets_of(layers), (std::vector<std::int16_t>{0, 0, 0, 1000, -1, 0, 0, 1000,  //
                                                            0, 0, -1, 1000, -1, 0, -1, 1000}));
}

TEST_P(GraphicsBindings, AGroupKeepsItsTexturesAndOrdersItsUsers) {
  const HostTexture source(kWordsShape, 1);
  const Kernel stir = kernel("stir");
  const Texture state =
      texture({.format = Format::r32uint, .size = kCanvas, .usage = TextureUsage::storage});
  const BindGroup group = must(device_.create_bind_group(
      {.kernel = stir, .bind = {{texture_like(source), sampler()}, state}}));
  const Words start = random_words(16, 2);
  Graph graph;
  graph.copy(graph.data(bytes_of(start)), state);
  for (const std::uint32_t salt : {1, 2}) {
    graph.dispatch(stir, {.groups = {4, 4}, .bind_group = group, .push = bytes_of(salt)});
  }
  const Words terms = source.read({.size = kCanvas});
  run(graph);
  EXPECT_EQ(words_of(state), stirred(terms, stirred(terms, start, 1), 2));
}

TEST_P(GraphicsBindings, EachSubmissionSeesTheTexturesOfItsOwnSlots) {
  Graph graph;
  const TextureSlot from = graph.texture_slot("from", {Format::rgba8unorm, {2, 1}});
  const TextureSlot to = graph.texture_slot("to", {Format::rgba8unorm, kCanvas});
  graph.texture_slot("unused", kWordsShape);
  begin_clearing(graph, to);
  graph.draw(pipeline({.vertex = shader("cover"), .fragment = shader("show")}),
             {.count = 3, .bind = {from, sampler()}, .scissor = Scissor{0, 0, 4, 1}});
  graph.end_pass();
  graph.copy(from, to, {.to = {1, 3}});
  const Program program = must(device_.compile(graph, {.max_recordings = 2}));

  // Each source is dropped while its submission may be running, and its handle may come again.
  const std::array sources{"RG", "GB", "BW", "WY", "YC", "CM"};
  std::vector<Texture> targets;
  for (const char* source : sources) {
    targets.push_back(canvas());
    must(device_.submit(program, {{from, sketched(source)}, {to, targets.back()}}));
    if (targets.size() % 2 == 0) must(device_.wait_idle());
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::string both = sources[i];
    EXPECT_EQ(sketch_of(targets[i]),
              std::string(2, both[0]) + std::string(2, both[1]) + " .... .... ." + both + '.');
  }

  const Texture source = sketched("KR");
  run(program, {{from, source}, {to, targets[0]}});
  const std::uint64_t recordings = program.counters().recordings;
  run(program, {{from, source}, {to, targets[0]}});
  EXPECT_EQ(program.counters().recordings, recordings);
  run(graph, {{from, source}, {to, targets[1]}});
  EXPECT_EQ(sketch_of(targets[0]), "KKRR .... .... .KR.");
  EXPECT_EQ(sketch_of(targets[1]), "KKRR .... .... .KR.");
}

TEST_P(GraphicsBindings, OneSlotTakesTexturesOfDifferentUsages) {
  const HostTexture source(kWordsShape, 1);
  Graph graph;
  const TextureSlot slot = graph.texture_slot("slot", kWordsShape);
  const Texture state = texture({.format = Format::r32uint, .size = kCanvas, .usage = kEveryUsage});
  graph.dispatch(kernel("stir"),
                 {.groups = {4, 4}, .bind = {{slot, sampler()}, state}, .push = bytes_of(7U)});
  const Program program = must(device_.compile(graph));
  Words expected(16);
  for (const TextureUsage usage : {TextureUsage::sampled, TextureUsage::usual, kEveryUsage}) {
    run(program, {{slot, texture_like(source, usage)}});
    expected = stirred(source.read({.size = kCanvas}), expected, 7);
  }
  EXPECT_EQ(words_of(state), expected);
}

TEST_P(GraphicsBindings, TransientsShareMemoryAndSettleToNoAllocation) {
  const RenderPipeline salted = pipeline(
      {.vertex = shader("cover"), .fragment = shader("salted"), .targets = {{Format::r32uint}}});
  const Sampler nearest = sampler();
  const TextureShape shape{Format::r32uint, {64, 64}};
  const Texture ends = texture({.format = shape.format, .size = shape.size});
  const auto chain = [&](std::uint32_t length) {
    Graph graph;
    TextureView last = ends;
    for (std::uint32_t i = 0; i < length; ++i) {
      const TextureView next = i + 1 < length ? graph.transient_texture("link", shape) : ends;
      graph.begin_pass({.color = {{.view = next, .load = Load::undefined}}});
      graph.draw(salted, {.count = 3, .bind = {{last, nearest}}, .push = bytes_of(1U)});
      graph.end_pass();
      last = next;
    }
    return graph;
  };
  const Program brief = must(device_.compile(chain(3)));
  const Program lengthy = must(device_.compile(chain(8)));
  run(brief);
  EXPECT_EQ(words_of(ends), Words(4096, 31));
  run(lengthy);
  EXPECT_EQ(words_of(ends), Words(4096, 12207031));  // (5^11 - 1) / 4
  EXPECT_GE(brief.counters().transient_bytes, 2 * bytes_in_mip(shape, 0));
  EXPECT_EQ(lengthy.counters().transient_bytes, brief.counters().transient_bytes);

  for (int i = 0; i < 4; ++i) Conformance::run(chain(8));
  const std::uint64_t allocations = device_.counters().allocations;
  for (std::uint32_t i = 0; i < 7; ++i) Conformance::run(chain(2 + i));
  EXPECT_EQ(device_.counters().allocations, allocations);
}

TEST_P(GraphicsBindings, AnySlotOfAnArrayOrABufferBesideItMayChange) {
  const auto texel = [&](float value) {
    return texture({.format = Format::r32float, .data = bytes_of(value)});
  };
  const Sampler how = sampler();
  Graph graph;
  const Slot seen = graph.slot("seen", sizeof(Vec4));
  const TextureSlot first = graph.texture_slot("first", {Format::r32float});
  const TextureSlot second = graph.texture_slot("second", {Format::r32float});
  const std::vector<Binding> images{first, texel(5), second};
  const std::vector<Binding> samplers(2, how);
  const std::vector<Binding> combined{{second, how}, {texel(6), how}};
  graph.dispatch(kernel("probe_lists"),
                 {.bind = {graph.data(bytes_of(Vec4{})), seen, Binding::array(images),
                           Binding::array(samplers), Binding::array(combined)}});
  const Program program = must(device_.compile(graph, {.max_recordings = 1}));
  const std::array texels{texel(0), texel(1), texel(2)};
  for (const auto& [one, other] : {std::pair{0, 1}, {2, 1}, {2, 1}, {2, 0}, {0, 2}, {0, 2}}) {
    const Buffer result = zeroed("result", sizeof(Vec4));
    run(program, {{seen, result}, {first, texels[one]}, {second, texels[other]}});
    EXPECT_EQ(numbers_from(words_in(result), Numeric::floating),
              (Numbers{1.0 * one, 1.0 * other, 1.0 * other, 6}));
  }
}

}  // namespace
}  // namespace halyard::test
