// Draws of many signatures, each with its own pixel, take their bindings from every kind of place.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

/// A colour, as the uniforms of placed.vert and tiles.mesh and as a texture of one texel.
struct Swatch {
  std::uint32_t texel = 0;
  Range uniforms{};
  TextureView image{};
  bool fixed = false;  ///< Neither is the graph's, so they can be in a group.
};

Vec4 color_of(std::uint32_t texel) {
  Vec4 color;
  for (std::size_t i = 0; i < 4; ++i) color[i] = static_cast<float>(texel >> 8 * i & 255) / 255;
  return color;
}

class GraphicsRandomBindings : public GraphicsConformance {
 protected:
  static constexpr std::uint32_t kDraws = 100;

  /// Any two add up without a carry.
  std::vector<Swatch> random_swatches(Dice& dice, Graph& graph, std::vector<SlotBinding>& slots) {
    const std::uint64_t step = std::max(alignment(), 32U);
    const Buffer pool = zeroed("pool", 8 * step);
    std::vector<Swatch> swatches(2 + dice.below(7));
    for (std::size_t i = 0; i < swatches.size(); ++i) {
      Swatch& it = swatches[i];
      it.texel = dice.word() & 0x7F7F7F7F;
      const std::array halves{color_of(it.texel), Vec4{}};
      const Range range = dice.one_in(3) ? Range(zeroed("own", 32)) : pool.slice(i * step, 32);
      must(device_.upload(range, bytes_of(halves)));
      const Texture image = texture({.format = Format::rgba8unorm, .data = bytes_of(it.texel)});
      const std::uint32_t place = dice.below(5);
      if (place == 0) {
        const Slot slot = graph.slot("uniforms", 32);
        const TextureSlot image_slot = graph.texture_slot("image", image.shape());
        slots.insert(slots.end(), {{slot, range}, {image_slot, image}});
        it = {it.texel, slot, image_slot};
      } else if (place == 1) {
        it = {it.texel, graph.transient("uniforms", 32),
              graph.transient_texture("image", image.shape())};
        graph.copy(range, it.uniforms);
        graph.copy(image, it.image);
      } else {
        it = {it.texel, place == 2 ? graph.data(bytes_of(halves)) : range, image, place != 2};
      }
    }
    return swatches;
  }

  /// Returns the texel that it leaves.
  std::uint32_t draw_something(Dice& dice, Graph& graph, const std::vector<Swatch>& swatches,
                               std::uint32_t x, const Buffer& box) {
    const Swatch& one = swatches[dice.below(swatches.size())];
    const Swatch& other = swatches[dice.below(swatches.size())];
    const std::array<float, 2> no_tint{};
    RenderPipelineDesc state{.primitive = {Topology::triangle_strip}, .build = Build::deferred};
    DrawDesc desc{.count = 4, .scissor = Scissor{x, 0, 1, 1}};
    std::uint32_t texel = one.texel;
    switch (dice.below(has(capability::mesh_shader) ? 4 : 3)) {
      case 0:
        state.vertex = shader("placed");
        desc.bind = {one.uniforms, box};
        desc.push = bytes_of(no_tint[0]);
        break;
      case 1:
        state.vertex = shader("placed");
        state.fragment = shader("textured");
        desc.bind = {{other.image, sampler()}, one.uniforms, box};
        desc.push = bytes_of(no_tint);
        texel += other.texel;
        break;
      case 2:
        state.vertex = shader("cover");
        state.fragment = shader("show");
        desc.bind = {one.image, sampler()};
        break;
      default:
        state.mesh = shader("tiles");
        desc = {.bind = {one.uniforms}, .viewport = Viewport{static_cast<float>(x), 0, 4, 4}};
    }
    const RenderPipeline with = pipeline(state);
    if (one.fixed && other.fixed && dice.one_in(3)) {
      desc.bind_group = must(device_.create_bind_group({.pipeline = with, .bind = desc.bind}));
      desc.bind = {};
    }
    graph.draw(with, desc);
    return texel;
  }
};
INSTANTIATE_TEST_SUITE_P(, GraphicsRandomBindings, testing::ValuesIn(devices_under_test()),
                         device_suffix);

TEST_P(GraphicsRandomBindings, EachDrawSeesItsOwn) {
  const Buffer box = holding("box", std::vector{Quad{}.box});
  for (std::uint32_t seed = first_seed(); seed < first_seed() + 6 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Dice dice(seed);
    Graph graph;
    std::vector<SlotBinding> slots;
    const std::vector<Swatch> swatches = random_swatches(dice, graph, slots);
    const Texture target = texture({.format = Format::rgba8unorm, .size = {kDraws, 1}});
    const Buffer state = zeroed("state", 4);
    Words texels;
    Words counted{0};
    begin_clearing(graph, target);
    for (std::uint32_t x = 0; x < kDraws; ++x) {
      texels.push_back(draw_something(dice, graph, swatches, x, box));
      if (!dice.one_in(25)) continue;
      graph.end_pass();
      advance(graph, state, 1);
      counted = advanced(counted, 1);
      graph.begin_pass({.color = {{target}}});
    }
    graph.end_pass();
    run(graph, slots);
    EXPECT_SAME(words_of(target), texels);
    EXPECT_EQ(words_in(state), counted);
  }
}

}  // namespace
}  // namespace halyard::test
