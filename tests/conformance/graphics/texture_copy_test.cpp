// Texels on their way between textures, buffers and the host.
#include <algorithm>
#include <utility>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsCopies);

/// Texels of each size, in rows that are multiples of neither 256 nor 4 bytes where they can be.
std::vector<TextureShape> awkward_shapes(const DeviceInfo& info) {
  std::vector<TextureShape> shapes{{Format::r8unorm, {67, 9}, Dimension::d2, 3},
                                   {Format::rg8uint, {7, 5, 3}, Dimension::d2_array, 2},
                                   {Format::rgba8unorm, {5, 5, 6}, Dimension::cube, 3},
                                   {Format::r8uint, {9, 6, 5}, Dimension::d3, 3},
                                   {Format::rgba16uint, {3, 4, 4}, Dimension::d3, 2},
                                   {Format::rgba32uint, {17, 3}, Dimension::d2, 2}};
  if (info.has(capability::texture_1d)) shapes.push_back({Format::r16uint, {21}, Dimension::d1});
  if (info.has(capability::compressed_read) && info.support(Format::bc1_rgba_unorm).available) {
    shapes.push_back({Format::bc1_rgba_unorm, {20, 12, 2}, Dimension::d2_array, 4});
  }
  if (info.has(capability::compressed_read) && info.support(Format::astc_8x5_unorm).available) {
    shapes.push_back({Format::astc_8x5_unorm, {24, 25, 2}, Dimension::d2_array, 3});
  }
  return shapes;
}

/// A region with the pitches for it, as both the device and HostTexture take them.
struct LaidOut {
  Region region;
  Pitches pitches;
  TexelCopyDesc desc;
  std::size_t span;
};

/// Rows are apart by a multiple of `step`.
LaidOut lay_out(Dice& dice, const HostTexture& host, std::uint32_t step) {
  const Region region = random_region(dice, host.shape());
  Pitches pitches = host.tight(region.size);
  TexelCopyDesc desc{.origin = region.origin, .size = region.size};
  if (!dice.one_in(4)) desc.row_pitch = pitches.row += step * dice.below(8);
  if (!dice.one_in(4)) desc.rows_per_image = pitches.rows_per_image += dice.below(3);
  return {region, pitches, desc, host.span(region.size, pitches)};
}

TEST_P(GraphicsCopies, UploadsAndReadsTakeAnyRegionAtAnyPitch) {
  Dice dice(first_seed());
  for (const TextureShape& shape : awkward_shapes(device_.info())) {
    HostTexture host(shape, 1);
    const Texture image = texture_like(host);
    for (int i = 0; i < 8; ++i) {
      const LaidOut up = lay_out(dice, host, 1);
      Octets source = random_octets(up.span, dice.word());
      must(device_.upload(image.mip(up.region.mip), bytes_of(source), up.desc));
      host.write(up.region, source.data(), up.pitches);
      std::ranges::fill(source, 0);

      const LaidOut down = lay_out(dice, host, 1);
      Octets actual(down.span + 3, 0xEE);
      Octets expected = actual;
      must(device_.read(image.mip(down.region.mip), writable_bytes_of(actual), down.desc));
      host.read(down.region, expected.data(), down.pitches);
      EXPECT_SAME(actual, expected) << to_string(shape);
    }
    EXPECT_TRUE(matches(image, host));
  }
}

TEST_P(GraphicsCopies, TransfersMayExceedTheStagingRing) {
  reopen({.staging_size = 4096});
  // Too many rows, too many layers, too long a row, and too many rows of blocks.
  std::vector<TextureShape> shapes{{Format::r8uint, {201, 150}, Dimension::d2, 2},
                                   {Format::rg8uint, {9, 7, 100}, Dimension::d2_array},
                                   {Format::rgba32uint, {700, 2, 2}, Dimension::d3}};
  if (has(capability::compressed_read) && support(Format::bc3_rgba_unorm).available) {
    shapes.push_back({Format::bc3_rgba_unorm, {1100, 28}, Dimension::d2, 2});
  }
  for (const TextureShape& shape : shapes) {
    HostTexture host(shape, 2);
    const Texture image = texture_like(host);
    EXPECT_TRUE(matches(image, host));

    Pitches pitches = host.tight(shape.size);
    const TexelCopyDesc desc{.row_pitch = pitches.row += 3,
                             .rows_per_image = pitches.rows_per_image += 1};
    const Octets source = random_octets(host.span(shape.size, pitches), 3);
    must(device_.upload(image, bytes_of(source), desc));
    host.write({.size = shape.size}, source.data(), pitches);
    Octets actual(source.size(), 0xEE);
    Octets expected = actual;
    must(device_.read(image, writable_bytes_of(actual), desc));
    host.read({.size = shape.size}, expected.data(), pitches);
    EXPECT_SAME(actual, expected) << to_string(shape);
    EXPECT_TRUE(matches(image, host));
  }
}

TEST_P(GraphicsCopies, AnyRegionGoesToAndFromABuffer) {
  Dice dice(first_seed());
  for (const TextureShape& shape : awkward_shapes(device_.info())) {
    HostTexture host(shape, 4);
    const Texture image = texture_like(host);
    Octets bytes = random_octets(4096, 5);
    const Buffer buffer = holding("buffer", bytes);
    const std::uint32_t block = info_of(shape.format).block_size;
    Graph graph;
    for (int i = 0; i < 16; ++i) {
      const LaidOut part = lay_out(dice, host, block);
      const std::size_t offset = std::size_t{block} * dice.below(9);
      const Range range = buffer.slice(offset, part.span);
      if (i % 2 == 0) {
        graph.copy(range, image.mip(part.region.mip), part.desc);
        host.write(part.region, &bytes[offset], part.pitches);
      } else {
        graph.copy(image.mip(part.region.mip), range, part.desc);
        host.read(part.region, &bytes[offset], part.pitches);
      }
      // Khronos's validation finds hazards between different mips if they end in part of a block.
      if (info_of(shape.format).block_width > 1) run(std::exchange(graph, {}));
    }
    run(graph);
    EXPECT_TRUE(matches(image, host));
    EXPECT_SAME(octets_in(buffer), bytes) << to_string(shape);
  }
}

TEST_P(GraphicsCopies, AnyRegionGoesBetweenTexturesOfAnyDimension) {
  std::vector<HostTexture> hosts{{{Format::rgba8unorm, {9, 7}, Dimension::d2, 3}, 1},
                                 {{Format::rgba8unorm, {8, 5, 3}, Dimension::d2_array, 2}, 2},
                                 {{Format::rgba8unorm, {4, 4, 6}, Dimension::cube, 2}, 3},
                                 {{Format::rgba8unorm, {6, 6, 4}, Dimension::d3, 2}, 4}};
  std::vector<Texture> images;
  images.reserve(hosts.size());
  for (const HostTexture& host : hosts) images.push_back(texture_like(host));
  Dice dice(first_seed());
  Graph graph;
  for (int i = 0; i < 100; ++i) {
    const std::uint32_t source = dice.below(hosts.size());
    const std::uint32_t sink = dice.below(hosts.size());
    Region from = random_region(dice, hosts[source].shape());
    Region to = random_region(dice, hosts[sink].shape());
    from.size = to.size = {std::min(from.size.width, to.size.width),
                           std::min(from.size.height, to.size.height),
                           std::min(from.size.depth, to.size.depth)};
    const bool layers_apart = hosts[sink].shape().dimension != Dimension::d3 &&
                              (from.origin.z + from.size.depth <= to.origin.z ||
                               to.origin.z + to.size.depth <= from.origin.z);
    if (source == sink && from.mip == to.mip && !layers_apart) continue;
    graph.copy(images[source].mip(from.mip), images[sink].mip(to.mip),
               {.from = from.origin, .to = to.origin, .size = from.size});
    hosts[sink].write(to, hosts[source].read(from));
  }
  run(graph);
  for (std::size_t i = 0; i < hosts.size(); ++i) EXPECT_TRUE(matches(images[i], hosts[i]));
}

TEST_P(GraphicsCopies, BoxesCountFromTheViewAndReachToItsEdge) {
  const Texture layers =
      texture({.format = Format::rgba8unorm, .size = {3, 1, 4}, .dimension = Dimension::d2_array});
  const TextureView middle = layers.view({.first_layer = 1, .layers = 2});
  must(device_.upload(middle, bytes_of(texels_of("RG")), {.origin = {1, 0, 1}}));
  EXPECT_EQ(sketch_of(layers), "... ... .RG ...");
  Graph graph;
  graph.copy(middle, layers.layer(0), {.from = {1, 0, 1}});
  graph.copy(sketched("B"), middle, {.to = {2, 0, 0}});
  run(graph);
  EXPECT_EQ(sketch_of(layers), "RG. ..B .RG ...");
}

TEST_P(GraphicsCopies, CompressedBlocksGoBetweenTexturesUpToAMipsEdge) {
  SKIP_WITHOUT(capability::compressed_read);
  if (!support(Format::bc1_rgba_unorm).available) GTEST_SKIP() << "the device lacks BC formats";
  const TextureShape shape{Format::bc1_rgba_unorm, {12, 12}, Dimension::d2, 3};
  const HostTexture source(shape, 1);
  HostTexture host(shape, 2);
  const Texture from = texture_like(source);
  const Texture to = texture_like(host);
  Graph graph;
  graph.copy(from, to, {.from = {4, 8}, .to = {0, 4}});
  run(std::exchange(graph, {}));  // By itself, for the validation layer's sake, as above.
  host.write({0, {0, 4}, {8, 4}}, source.read({0, {4, 8}, {8, 4}}));
  graph.copy(from.mip(1), to.mip(1), {.from = {4, 0}, .to = {4, 0}});
  host.write({1, {4, 0}, {2, 6}}, source.read({1, {4, 0}, {2, 6}}));
  run(graph);
  EXPECT_TRUE(matches(to, host));
}

TEST_P(GraphicsCopies, BytesGoUnchangedBetweenFormatsOfOneSize) {
  SKIP_WITHOUT(capability::reinterpreting_copy);
  const HostTexture source({Format::rgba8unorm, {5, 3}}, 1);
  for (const Format format : {Format::rgba8unorm_srgb, Format::r32uint, Format::rg16sint}) {
    HostTexture host({format, {4, 4}}, 2);
    const Texture to = texture_like(host);
    Graph graph;
    graph.copy(texture_like(source), to, {.from = {2, 1}, .to = {0, 2}});
    run(graph);
    host.write({0, {0, 2}, {3, 2}}, source.read({0, {2, 1}, {3, 2}}));
    EXPECT_TRUE(matches(to, host));
  }
}

TEST_P(GraphicsCopies, ATexelStandsForACompressedBlock) {
  SKIP_WITHOUT(capability::reinterpreting_copy);
  if (!support(Format::bc1_rgba_unorm).available) GTEST_SKIP() << "the device lacks BC formats";
  const Words red_and_blue{0xF800, 0, 0x001F, 0};
  const Texture texels =
      texture({.format = Format::rg32uint, .size = {2, 1}, .data = bytes_of(red_and_blue)});
  const Texture blocks =
      texture({.label = "blocks", .format = Format::bc1_rgba_unorm, .size = {8, 8}, .mips = 3});
  Graph graph;
  graph.copy(texels, blocks, {.to = {0, 4}});
  run(graph);
  EXPECT_EQ(drawn(pipeline({.vertex = shader("cover"), .fragment = shader("show")}),
                  {.count = 3, .bind = {blocks.mip(0), sampler()}}),
            "KKKK KKKK RRBB RRBB");

  const auto verdict = [&](const TextureView& from, const TextureView& to,
                           const TextureCopyDesc& desc = {}) {
    graph.clear();
    graph.copy(from, to, desc);
    return verdict_on(graph);
  };
  EXPECT_ERROR(verdict(texels, blocks, {.to = {4, 0}}), out_of_range, "blocks");
  if (support(Format::bc4_r_unorm).available) {
    EXPECT_ERROR(verdict(blocks, texture({.format = Format::bc4_r_unorm, .size = {8, 8}})),
                 invalid_argument, "bc4-r-unorm");
  }
  const Texture back = texture({.format = Format::rg32uint, .size = {2, 1}});
  if (!has(capability::compressed_read)) {
    EXPECT_ERROR(verdict(blocks, back), unsupported, "compressed-read");
    return;
  }
  EXPECT_ERROR(verdict(blocks.mip(2), back), misaligned, "blocks", "part of a block");
  must(verdict(blocks, back, {.from = {0, 4}}));
  run(graph);
  EXPECT_EQ(words_of(back), red_and_blue);
}

TEST_P(GraphicsCopies, DepthAndStencilGoBetweenTextures) {
  const Texture from = canvas(Format::depth24plus_stencil8);
  const Texture to = canvas(Format::depth24plus_stencil8);
  Graph graph;
  graph.begin_pass({.depth_stencil = {.view = from, .clear_depth = 0.75F, .clear_stencil = 9}});
  graph.end_pass();
  graph.copy(from, to);
  run(graph);
  EXPECT_TRUE(all_near(depths_of(to), Numbers(16, 0.75), 1e-6));
  EXPECT_EQ(stencils_of(to), Numbers(16, 9));
}

TEST_P(GraphicsCopies, DepthAndStencilGoToAndFromTheHostOneAtATime) {
  SKIP_WITHOUT(capability::depth_stencil_copy);
  const Octets stencils = random_octets(15, 1);
  std::vector<float> floats;
  for (const std::uint8_t number : stencils) floats.push_back(static_cast<float>(number) / 256);
  const Octets shorts = random_octets(30, 2);
  for (const Format format : {Format::stencil8, Format::depth16unorm, Format::depth24plus_stencil8,
                              Format::depth32float, Format::depth32float_stencil8}) {
    if (!support(format).available) continue;
    const FormatInfo& info = info_of(format);
    SCOPED_TRACE(info.name);
    const Texture image = texture({.format = format, .size = {5, 3}});
    const TextureView stencil = image.view({.aspect = Aspect::stencil});
    const Bytes depths = info.block_size == 2 ? bytes_of(shorts) : bytes_of(floats);
    if (info.block_size != 0) must(device_.upload(image, depths));
    if (info.stencil) must(device_.upload(stencil, bytes_of(stencils)));
    if (info.block_size != 0) {
      EXPECT_TRUE(same_bytes(bytes_of(octets_of(image)), depths));
    }
    if (info.stencil) {
      const Buffer buffer = zeroed("stencils", 24);
      Graph graph;
      graph.copy(stencil, buffer.slice(4), {.origin = {0, 1}, .row_pitch = 8});
      run(graph);
      Octets expected(24);
      overwrite(expected, 4, part_of(stencils, 5, 5));
      overwrite(expected, 12, part_of(stencils, 10, 5));
      EXPECT_EQ(octets_in(buffer), expected);
    }
  }
}

}  // namespace
}  // namespace halyard::test
