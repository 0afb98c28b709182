// Bindings of different kinds that have one set and binding number.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsSharedNumbers);

/// Past the right edge: the first of two texels if the sampler repeats, and else the second.
constexpr Vec4 kBeyond{1.25, 0.5};

TEST_P(GraphicsSharedNumbers, AreSeparateBindingsOfAKernel) {
  const Kernel registers = kernel("registers");
  const Texture source = texture(
      {.format = Format::r32float, .size = {2, 1}, .data = bytes_of(std::array<float, 2>{2, 5})});
  const Texture target =
      texture({.format = Format::r32float, .size = {1, 1}, .usage = TextureUsage::storage});
  const Sampler repeat = sampler({.address_u = AddressMode::repeat});
  // Enough ranges of one buffer that a Program fits its layout to them.
  constexpr std::uint32_t kCount = 8;
  const Buffer sums = zeroed("sums", std::uint64_t{kCount} * alignment());
  Graph graph;
  for (std::uint32_t i = 0; i < kCount; ++i) {
    graph.dispatch(registers, {.bind = {sums.slice(std::uint64_t{i} * alignment(), 4),
                                        graph.data(bytes_of(kBeyond)), source,
                                        i % 2 == 0 ? repeat : sampler(), target}});
  }
  run(graph);
  for (std::uint32_t i = 0; i < kCount; ++i) {
    EXPECT_SAME(words_in(sums.slice(std::uint64_t{i} * alignment(), 4)), i % 2 == 0 ? 2.0F : 5.0F);
  }
  EXPECT_SAME(words_of(target), -5.0F);
}

TEST_P(GraphicsSharedNumbers, AreSeparateBindingsAcrossStages) {
  const RenderPipeline both =
      pipeline({.vertex = shader("register_b"), .fragment = shader("register_ts")});
  ASSERT_EQ(both.bindings().size(), 3U);
  EXPECT_EQ(both.bindings()[0].names, (std::vector<std::string>{"at", "Where"}));
  const Sampler repeat = sampler({.address_u = AddressMode::repeat});
  const auto draws = [&](Graph& graph) {
    const auto column = [&](std::uint32_t x, const char* image, const Sampler& how) {
      graph.draw(both, {.count = 3,
                        .bind = {graph.data(bytes_of(kBeyond)), sketched(image), how},
                        .scissor = Scissor{x, 0, 1, 4}});
    };
    column(0, "RG", repeat);
    column(1, "RG", sampler());
    column(2, "BW", repeat);
    column(3, "BW", sampler());
  };
  EXPECT_EQ(painted(draws), rows_of("RGBW"));
}

}  // namespace
}  // namespace halyard::test
