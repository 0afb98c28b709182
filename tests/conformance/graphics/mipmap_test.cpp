#include <cmath>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsMipmaps);

/// The share of texel `i` of `many` in texel `j` of `few`, by area.
double share_of(std::uint32_t i, std::uint32_t many, std::uint32_t j, std::uint32_t few) {
  const double scale = static_cast<double>(few) / many;
  return std::max(std::min((i + 1) * scale, j + 1.0) - std::max(i * scale, j + 0.0), 0.0);
}

/// An exact box filter, for texels of one byte.
Numbers averaged(const Octets& texels, const Extent& from, const Extent& to) {
  Numbers result(std::size_t{to.width} * to.height * to.depth);
  for (std::uint32_t j = 0; j < result.size(); ++j) {
    for (std::uint32_t i = 0; i < texels.size(); ++i) {
      result[j] +=
          texels[i] * share_of(i % from.width, from.width, j % to.width, to.width) *
          share_of(i / from.width % from.height, from.height, j / to.width % to.height, to.height) *
          share_of(i / from.width / from.height, from.depth, j / to.width / to.height, to.depth);
    }
  }
  return result;
}

TEST_P(GraphicsMipmaps, AverageEachLevelOfAnyShape) {
  using enum Dimension;
  constexpr Format kBytes = Format::r8unorm;
  std::vector<TextureShape> shapes{{kBytes, {16, 4}, d2},     {kBytes, {4, 8, 3}, d2_array},
                                   {kBytes, {4, 4, 6}, cube}, {kBytes, {4, 2, 8}, d3},
                                   {kBytes, {23, 10}, d2},    {kBytes, {7, 7, 6}, cube},
                                   {kBytes, {6, 5, 7}, d3}};
  if (has(capability::texture_1d)) shapes.push_back({kBytes, {12}, d1});
  for (const TextureShape& shape : shapes) {
    const Octets data = random_octets(bytes_in_mip(shape, 0), 1);
    const Texture image = texture({.format = kBytes,
                                   .size = shape.size,
                                   .dimension = shape.dimension,
                                   .mips = kAll,
                                   .data = bytes_of(data)});
    Graph graph;
    graph.generate_mipmaps(image);
    run(graph);
    EXPECT_EQ(octets_of(image), data);
    for (std::uint32_t mip = 1; mip < image.shape().mips; ++mip) {
      const Extent from = size_of_mip(shape, mip - 1);
      const auto is_odd = [](std::uint32_t side) { return side > 1 && side % 2 != 0; };
      // On an odd side, a texel's weight is within 1/12 of the box filter's.
      const bool exact = !is_odd(from.width) && !is_odd(from.height) &&
                         (shape.dimension != d3 || !is_odd(from.depth));
      const Octets made = octets_of(image, mip);
      EXPECT_TRUE(all_near({made.begin(), made.end()},
                           averaged(octets_of(image, mip - 1), from, size_of_mip(shape, mip)),
                           exact ? 1.5 : 22))
          << "mip " << mip << " of " << to_string(shape);
    }
  }
}

TEST_P(GraphicsMipmaps, CountEveryTexelOfAnOddSide) {
  for (const Extent& size : {Extent{5, 1, 1}, Extent{1, 5, 1}, Extent{1, 1, 5}}) {
    for (std::size_t lit = 0; lit < 5; ++lit) {
      Octets data(5);
      data[lit] = 250;
      const Texture image = texture({.format = Format::r8unorm,
                                     .size = size,
                                     .dimension = size.depth > 1 ? Dimension::d3 : Dimension::d2,
                                     .mips = 3,
                                     .data = bytes_of(data)});
      Graph graph;
      graph.generate_mipmaps(image);
      run(graph);
      EXPECT_NEAR(octets_of(image, 2)[0], 50, 6)
          << "texel " << lit << " of " << to_string(image.shape());
    }
  }
}

TEST_P(GraphicsMipmaps, AverageSrgbAsLinearValues) {
  for (const Dimension dimension : {Dimension::d2, Dimension::d3}) {
    const Texture image = texture({.format = Format::rgba8unorm_srgb,
                                   .size = {2, 1},
                                   .dimension = dimension,
                                   .mips = 2,
                                   .data = bytes_of(texels_of("R."))});
    Graph graph;
    graph.generate_mipmaps(image);
    run(graph);
    const Octets made = octets_of(image, 1);
    EXPECT_TRUE(all_near({made.begin(), made.end()}, {188, 0, 0, 128}, 1)) << to_string(dimension);
  }
}

TEST_P(GraphicsMipmaps, StayWithinTheViewAndFollowWhatWritesIt) {
  const TextureShape shape{Format::rgba8unorm, {12, 1, 3}, Dimension::d2_array, 4};
  const Texture image = texture({"image", shape.format, shape.size, shape.dimension, shape.mips});
  Graph graph;
  const TextureSlot slot = graph.texture_slot("slot", shape);
  graph.copy(sketched("GGGGGG"), slot.mip(1).layer(1));
  graph.copy(sketched("RRR"), slot.mip(2).layer(2));
  graph.generate_mipmaps(slot.view({.first_mip = 1, .mips = 2, .first_layer = 1, .layers = 1}));
  graph.generate_mipmaps(slot.view({.first_mip = 2, .first_layer = 2}));
  graph.generate_mipmaps(slot.mip(0));
  run(graph, {{slot, image}});
  EXPECT_EQ(words_of(image, 1), texels_of("...... GGGGGG ......"));
  EXPECT_EQ(words_of(image, 2), texels_of("... GGG RRR"));
  EXPECT_EQ(words_of(image, 3), texels_of(". . R"));
  for (const Explanation::Dependency& it : must(device_.explain(graph)).dependencies) {
    EXPECT_LT(it.earlier, it.later);
  }
}

TEST_P(GraphicsMipmaps, AreRefusedForFormatsThatCannotBeFiltered) {
  for (std::size_t i = 1; i < kFormatCount; ++i) {
    const auto format = static_cast<Format>(i);
    const FormatInfo& info = info_of(format);
    if (!support(format).available) continue;
    Graph graph;
    graph.generate_mipmaps(graph.transient_texture(
        "levels", {format, {2U * info.block_width, 2U * info.block_height}, Dimension::d2, 2}));
    const auto submitted = device_.submit(graph);
    if (support(format).mipmaps) {
      EXPECT_OK(submitted) << info.name;
    } else if (info.channels != 0 && info.numeric == Numeric::floating && info.block_width == 1) {
      EXPECT_ERROR(submitted, unsupported, "levels", info.name, "mipmaps");
    } else {
      EXPECT_ERROR(submitted, invalid_argument, "levels", info.name, "mipmaps");
    }
  }
  SKIP_WITHOUT(capability::view_formats);
  constexpr Format kOther = Format::rgba8unorm_srgb;
  Graph graph;
  graph.generate_mipmaps(
      texture({.format = Format::rgba8unorm, .view_format = kOther}).view({.format = kOther}));
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "its own format");
}

}  // namespace
}  // namespace halyard::test
