// What the bits of each texture and vertex format mean.
#include <algorithm>
#include <bit>
#include <cstring>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsFormats);

/// Bits and the value that they stand for. A format with fewer channels takes the first of both.
struct Encoding {
  std::vector<Format> formats;
  std::vector<VertexFormat> vertex_formats;
  Words bits;
  Numbers value;
  bool srgb = false;  ///< Devices may approximate its curve.
};

std::vector<Encoding> encodings() {
  using enum Format;
  using V = VertexFormat;
  const Numbers fifths{0.2, 0.4, 0.6, 0.8};
  const Numbers decoded_fifths{0.033105, 0.132868, 0.318547, 0.8};
  const Numbers floats{1.5, -2, 0.25, 1024};
  constexpr std::uint32_t kThirds = 341 | 682 << 10 | 1023 << 20 | 1 << 30;
  // clang-format off
  return {
      {{r8unorm, rg8unorm, rgba8unorm}, {V::unorm8, V::unorm8x2, V::unorm8x4},
       {0xCC996633}, fifths},
      {{bgra8unorm}, {V::unorm8x4_bgra}, {0xCC336699}, fifths},
      {{rgba8unorm_srgb}, {}, {0xCC996633}, decoded_fifths, true},
      {{bgra8unorm_srgb}, {}, {0xCC336699}, decoded_fifths, true},
      {{r8snorm, rg8snorm, rgba8snorm}, {V::snorm8, V::snorm8x2, V::snorm8x4},
       {0xC07FE040}, {64 / 127.0, -32 / 127.0, 1, -64 / 127.0}},
      {{r8uint, rg8uint, rgba8uint}, {V::uint8, V::uint8x2, V::uint8x4},
       {0x07FF01C8}, {200, 1, 255, 7}},
      {{r8sint, rg8sint, rgba8sint}, {V::sint8, V::sint8x2, V::sint8x4},
       {0x807F019C}, {-100, 1, 127, -128}},
      {{r16unorm, rg16unorm, rgba16unorm}, {V::unorm16, V::unorm16x2, V::unorm16x4},
       {0x66663333, 0xCCCC9999}, fifths},
      {{r16snorm, rg16snorm, rgba16snorm}, {V::snorm16, V::snorm16x2, V::snorm16x4},
       {0xE0004000, 0xC0007FFF}, {16384 / 32767.0, -8192 / 32767.0, 1, -16384 / 32767.0}},
      {{r16uint, rg16uint, rgba16uint}, {V::uint16, V::uint16x2, V::uint16x4},
       {0x0001EA60, 0x0007FFFF}, {60000, 1, 65535, 7}},
      {{r16sint, rg16sint, rgba16sint}, {V::sint16, V::sint16x2, V::sint16x4},
       {0x00018AD0, 0x80007FFF}, {-30000, 1, 32767, -32768}},
      {{r16float, rg16float, rgba16float}, {V::float16, V::float16x2, V::float16x4},
       {0xC0003E00, 0x64003400}, floats},
      {{r32uint, rg32uint, rgba32uint}, {V::uint32, V::uint32x2, V::uint32x3, V::uint32x4},
       {4000000001, 1, 0xFFFFFFFF, 7}, {4000000001, 1, 4294967295, 7}},
      {{r32sint, rg32sint, rgba32sint}, {V::sint32, V::sint32x2, V::sint32x3, V::sint32x4},
       {0x88CA6BFF, 1, 0x7FFFFFFF, 0x80000000}, {-2000000001, 1, 2147483647, -2147483648.0}},
      {{r32float, rg32float, rgba32float}, {V::float32, V::float32x2, V::float32x3, V::float32x4},
       {0x3FC00000, 0xC0000000, 0x3E800000, 0x44800000}, floats},
      {{rgb10a2unorm}, {V::unorm10_10_10_2}, {kThirds}, {1 / 3.0, 2 / 3.0, 1, 1 / 3.0}},
      {{rgb10a2uint}, {}, {kThirds}, {341, 682, 1023, 1}},
      {{rg11b10ufloat}, {}, {0x3E0 | 0x400 << 11 | 0x1A0 << 22}, {1.5, 2, 0.25, 1}},
      {{rgb9e5ufloat}, {}, {384 | 64 << 9 | 256 << 18 | 16U << 27}, {1.5, 0.25, 1, 1}},
  };
  // clang-format on
}

/// What a shader sees of a value that has only `channels`.
Numbers padded(Numbers value, std::size_t channels) {
  for (; channels < 4; ++channels) value[channels] = channels == 3 ? 1 : 0;
  return value;
}

std::string suffix_for(Numeric numeric) {
  return numeric == Numeric::floating         ? "float"
         : numeric == Numeric::signed_integer ? "sint"
                                              : "uint";
}

Words shader_bits(const Numbers& value, Numeric numeric) {
  Words bits;
  for (const double number : value) {
    bits.push_back(numeric == Numeric::floating
                       ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                       : static_cast<std::uint32_t>(static_cast<std::int64_t>(number)));
  }
  return bits;
}

TEST_P(GraphicsFormats, SupportIsConsistentAndHasWhatEveryRendererNeeds) {
  EXPECT_EQ(support(Format::none), FormatSupport{});
  EXPECT_EQ(support(static_cast<Format>(kFormatCount)), FormatSupport{});
  for (std::size_t i = 1; i < kFormatCount; ++i) {
    const FormatSupport can = support(static_cast<Format>(i));
    const FormatInfo& info = info_of(static_cast<Format>(i));
    SCOPED_TRACE(info.name);
    EXPECT_TRUE(can.available || can == FormatSupport{});
    EXPECT_TRUE(!can.filterable || (can.sampled && info.numeric == Numeric::floating));
    EXPECT_TRUE(!can.blendable || (can.target && info.numeric == Numeric::floating));
    EXPECT_TRUE(!can.target || (can.samples & 1) != 0);
  }
  const FormatSupport usual = support(Format::rgba8unorm);
  EXPECT_TRUE(usual.filterable && usual.blendable && usual.storage && (usual.samples & 4) != 0);
  for (const Format format : {Format::r32uint, Format::rgba32uint, Format::depth16unorm,
                              Format::depth32float, Format::depth24plus_stencil8}) {
    EXPECT_TRUE(support(format).target && support(format).sampled) << info_of(format).name;
  }
}

TEST_P(GraphicsFormats, EveryColourFormatStartsAsZeroAndKeepsItsBytesOrIsRefused) {
  for (std::uint32_t i = 1; i < kFormatCount; ++i) {
    const auto format = static_cast<Format>(i);
    const FormatInfo& info = info_of(format);
    SCOPED_TRACE(info.name);
    const bool compressed = info.block_width > 1;
    const TextureDesc desc{
        .format = format,
        .size = compressed ? Extent{3U * info.block_width, 2U * info.block_height} : Extent{7, 5},
        .mips = 3};
    if (!support(format).available) {
      EXPECT_ERROR(device_.create_texture(desc), unsupported, info.name);
    } else if (info.channels != 0 && (!compressed || has(capability::compressed_read))) {
      const HostTexture host({format, desc.size, Dimension::d2, desc.mips}, i);
      EXPECT_TRUE(matches(texture_like(host), host));
      EXPECT_SAME(octets_of(texture(desc), 1), Octets(host.mip(1).size()));
    }
  }
}

TEST_P(GraphicsFormats, AreSampledAsTheValuesThatTheirBitsStandFor) {
  for (const Encoding& encoding : encodings()) {
    for (const Format format : encoding.formats) {
      if (!support(format).sampled) continue;
      const FormatInfo& info = info_of(format);
      const Texture texel =
          texture({.format = format, .data = bytes_of(encoding.bits).first(info.block_size)});
      const Numbers seen =
          probe(info.numeric == Numeric::floating ? "2d" : suffix_for(info.numeric),
                {{texel, sampler()}}, centres_of({}));
      EXPECT_TRUE(
          all_near(seen, padded(encoding.value, info.channels), encoding.srgb ? 4e-3 : 5e-4))
          << info.name;
    }
  }
}

TEST_P(GraphicsFormats, AreClearedAndDrawnToTheBitsOfTheValues) {
  for (const Encoding& encoding : encodings()) {
    // The first of a kind is also drawn to, as each takes a native pipeline.
    for (const Format format : encoding.formats) {
      if (!support(format).target) continue;
      const FormatInfo& info = info_of(format);
      const Numbers& value = encoding.value;
      const Texture target = texture({.format = format, .size = {2, 1}});
      Graph graph;
      graph.begin_pass(
          {.color = {{.view = target, .clear = Color{value[0], value[1], value[2], value[3]}}}});
      graph.end_pass();
      if (format == encoding.formats.front()) {
        graph.copy(graph.data(bytes_of(Octets(info.block_size))), target, {.origin = {1, 0}});
        graph.begin_pass({.color = {{target}}});
        graph.draw(pipeline({.vertex = shader("cover"),
                             .fragment = shader("write_" + suffix_for(info.numeric)),
                             .targets = {{format}}}),
                   {.count = 3,
                    .push = bytes_of(shader_bits(value, info.numeric)),
                    .scissor = Scissor{1, 0, 1, 1}});
        graph.end_pass();
      }
      run(graph);
      const Octets actual = octets_of(target);
      Numbers expected;
      for (std::size_t i = 0; i < actual.size(); ++i) {
        expected.push_back(std::to_integer<int>(bytes_of(encoding.bits)[i % info.block_size]));
      }
      EXPECT_TRUE(all_near({actual.begin(), actual.end()}, expected, encoding.srgb ? 1 : 0))
          << info.name;
    }
  }
}

TEST_P(GraphicsFormats, EveryVertexFormatIsFetchedAsItsValue) {
  const Texture target = texture({.format = Format::rgba32uint, .size = {kVertexFormatCount, 1}});
  std::vector<Numbers> expected(kVertexFormatCount);
  Graph graph;
  begin_clearing(graph, target);
  for (const Encoding& encoding : encodings()) {
    for (const VertexFormat format : encoding.vertex_formats) {
      if (format == VertexFormat::unorm8x4_bgra && !has(capability::bgra_vertices)) continue;
      const VertexFormatInfo& info = info_of(format);
      // The second vertex, at the least alignment allowed, and with nothing after it.
      constexpr std::uint32_t kStride = 24;
      const std::uint32_t offset = std::min<std::uint32_t>(info.size, 4);
      Octets vertices(kStride + offset + info.size, 0xEE);
      std::memcpy(&vertices[kStride + offset], encoding.bits.data(), info.size);
      graph.draw(pipeline({.vertex = shader("fetch_" + suffix_for(info.numeric)),
                           .fragment = shader("keep_bits"),
                           .vertex_buffers = {{kStride, {{2, format, offset}}}},
                           .primitive = {Topology::point_list},
                           .targets = {{Format::rgba32uint}}}),
                 {.count = 1,
                  .first = 1,
                  .vertices = {graph.data(bytes_of(vertices))},
                  .viewport = Viewport{static_cast<float>(format), 0, 1, 1}});
      expected[static_cast<std::size_t>(format)] = padded(encoding.value, info.components);
    }
  }
  graph.end_pass();
  run(graph);
  const Words bits = words_of(target);
  for (std::size_t i = 1; i < kVertexFormatCount; ++i) {
    if (expected[i].empty() && !has(capability::bgra_vertices)) continue;
    const VertexFormatInfo& info = info_of(static_cast<VertexFormat>(i));
    EXPECT_TRUE(all_near(numbers_from(part_of(bits, 4 * i, 4), info.numeric), expected[i], 1e-4))
        << info.name;
  }
}

TEST_P(GraphicsFormats, DepthAndStencilStartAsZeroAndAreClearedAndSampled) {
  for (auto i = static_cast<int>(Format::stencil8); info_of(Format(i)).channels == 0; ++i) {
    const auto format = static_cast<Format>(i);
    if (!support(format).target || !support(format).sampled) continue;
    const FormatInfo& info = info_of(format);
    SCOPED_TRACE(info.name);
    const Texture target = canvas(format);
    const auto expect = [&](double depth, double stencil) {
      EXPECT_TRUE(!info.depth || all_near(depths_of(target), Numbers(16, depth), 1e-4));
      EXPECT_TRUE(!info.stencil || all_near(stencils_of(target), Numbers(16, stencil), 0));
    };
    expect(0, 0);
    PassDesc pass{.depth_stencil = {target}};
    if (info.depth) pass.depth_stencil.clear_depth = 0.25F;
    if (info.stencil) pass.depth_stencil.clear_stencil = 0xA5;
    Graph graph;
    graph.begin_pass(pass);
    graph.end_pass();
    run(graph);
    expect(0.25, 0xA5);
  }
}

/// Fields of a block, each a value and its number of bits, from the lowest bit up.
Words block_of(std::initializer_list<std::array<int, 2>> fields) {
  Words block(4);
  std::uint32_t at = 0;
  for (const auto [value, bits] : fields) {
    for (int bit = 0; bit < bits; ++bit, ++at) block[at / 32] |= (value >> bit & 1U) << at % 32;
  }
  return block;
}

TEST_P(GraphicsFormats, KnownCompressedBlocksDecode) {
  if (!support(Format::bc1_rgba_unorm).sampled) GTEST_SKIP() << "the device lacks BC formats";
  struct Case {
    Format format;
    Words block;
    Numbers first_row;
  };
  // From red to blue with the indices 0 1 2 3, and from one to zero or -1 with 0 1 2 7.
  constexpr std::uint32_t kRedToBlue = 0x001FF800;
  constexpr std::uint32_t kRamp = 0x0E8800FF;
  constexpr std::uint32_t kSignedRamp = 0x0E88817F;
  // clang-format off
  const Words mode_six = block_of({{0x40, 7}, {127, 7}, {0, 7}, {0, 14}, {0, 7}, {127, 7}, {127, 7},
                                   {127, 7}, {3, 2}, {0, 3}, {15, 4}, {5, 4}, {10, 4}});
  const auto half_floats = [](int red, int blue) {
    return block_of({{3, 5}, {red, 10}, {0, 20}, {0, 20}, {blue, 10}, {0, 3}, {15, 4}, {0, 4},
                     {15, 4}});
  };
  using enum Format;
  const std::vector<Case> cases{
      {bc1_rgba_unorm, {kRedToBlue, 0xE4}, {1,0,0,1, 0,0,1,1, .667,0,.333,1, .333,0,.667,1}},
      {bc1_rgba_unorm, {0xF800001F, 0xE4}, {0,0,1,1, 1,0,0,1, .5,0,.5,1, 0,0,0,0}},
      {bc1_rgba_unorm_srgb, {kRedToBlue, 0xE4}, {1,0,0,1, 0,0,1,1, .402,0,.091,1, .091,0,.402,1}},
      {bc2_rgba_unorm, {0x05AF, 0, kRedToBlue, 0x44}, {1,0,0,1, 0,0,1,.667, 1,0,0,.333, 0,0,1,0}},
      {bc2_rgba_unorm_srgb, {0x05AF, 0, kRedToBlue, 0x24},
       {1,0,0,1, 0,0,1,.667, .402,0,.091,.333, 1,0,0,0}},
      {bc3_rgba_unorm, {kRamp, 0, kRedToBlue, 0x44}, {1,0,0,1, 0,0,1,0, 1,0,0,.857, 0,0,1,.143}},
      {bc3_rgba_unorm_srgb, {kRamp, 0, kRedToBlue, 0x24},
       {1,0,0,1, 0,0,1,0, .402,0,.091,.857, 1,0,0,.143}},
      {bc4_r_unorm, {kRamp, 0}, {1,0,0,1, 0,0,0,1, .857,0,0,1, .143,0,0,1}},
      {bc4_r_snorm, {kSignedRamp, 0}, {1,0,0,1, -1,0,0,1, .714,0,0,1, -.714,0,0,1}},
      {bc5_rg_unorm, {0x33, 0, kRamp, 0}, {.2,1,0,1, .2,0,0,1, .2,.857,0,1, .2,.143,0,1}},
      {bc5_rg_snorm, {0x7F, 0, kSignedRamp, 0}, {1,1,0,1, 1,-1,0,1, 1,.714,0,1, 1,-.714,0,1}},
      {bc6h_rgb_ufloat, half_floats(495, 528), {1,0,0,1, 0,0,2,1, 1,0,0,1, 0,0,2,1}},
      {bc6h_rgb_float, half_floats(-247, 247), {-1,0,0,1, 0,0,1,1, -1,0,0,1, 0,0,1,1}},
      {bc7_rgba_unorm, mode_six, {1,0,0,1, 0,0,1,1, .675,0,.329,1, .329,0,.675,1}},
      {bc7_rgba_unorm_srgb, mode_six, {1,0,0,1, 0,0,1,1, .413,0,.089,1, .089,0,.413,1}},
  };
  // clang-format on
  for (const Case& each : cases) {
    if (!support(each.format).sampled) continue;
    // It is the last of four blocks.
    const Texture blocks = texture({.format = each.format, .size = {8, 8}});
    must(device_.upload(blocks, bytes_of(each.block), {.origin = {4, 4}}));
    const Numbers seen = probe("2d", {{blocks, sampler()}}, part_of(centres_of({8, 8}), 36, 4));
    EXPECT_TRUE(all_near(seen, each.first_row, 0.03)) << info_of(each.format).name;
  }
}

/// What a draw samples in the first four texels of the last row of the last of four blocks.
class GraphicsMobileFormats : public GraphicsConformance {
 protected:
  Numbers decoded(Format format, const Octets& block) {
    const FormatInfo& info = info_of(format);
    const Extent size{2U * info.block_width, 2U * info.block_height};
    const Texture blocks = texture({.format = format, .size = size});
    must(
        device_.upload(blocks, bytes_of(block), {.origin = {info.block_width, info.block_height}}));
    const Texture target = texture({.format = Format::rgba32float, .size = size});
    Graph graph;
    begin_clearing(graph, target);
    graph.draw(pipeline({.vertex = shader("cover"),
                         .fragment = shader("show"),
                         .targets = {{Format::rgba32float}}}),
               {.count = 3, .bind = {blocks, sampler()}});
    graph.end_pass();
    run(graph);
    const std::size_t first = (size.width * size.height) - info.block_width;
    return numbers_from(part_of(words_of(target), 4 * first, 16), Numeric::floating);
  }
};
INSTANTIATE_TEST_SUITE_P(, GraphicsMobileFormats, testing::ValuesIn(devices_under_test()),
                         device_suffix);

TEST_P(GraphicsMobileFormats, KnownEtc2AndEacBlocksDecode) {
  if (!support(Format::etc2_rgb8unorm).sampled) GTEST_SKIP() << "the device lacks ETC2 formats";
  // Differential mode: the left half is (132, 0, 255) and the right (156, 0, 255), each plus 2.
  const Octets opaque{0x83, 0x00, 0xF8, 0x02, 0, 0, 0, 0};
  // The same without the opaque bit or the 2, and with index 2, which is clear, in the right half.
  const Octets cut_out{0x83, 0x00, 0xF8, 0x00, 0xFF, 0x00, 0, 0};
  // A base of 64 with a multiplier of 2, and index 0 of table 0, which is -3.
  const Octets eac{64, 0x20, 0, 0, 0, 0, 0, 0};
  const auto joined = [](Octets first, const Octets& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  };
  const auto expect = [&](Format format, const Octets& block, const Numbers& left,
                          const Numbers& right) {
    Numbers row;
    for (const Numbers& texel : {left, left, right, right})
      row.insert(row.end(), texel.begin(), texel.end());
    EXPECT_TRUE(all_near(decoded(format, block), row, 0.005)) << info_of(format).name;
  };
  using enum Format;
  expect(etc2_rgb8unorm, opaque, {.525, .008, 1, 1}, {.620, .008, 1, 1});
  expect(etc2_rgb8unorm_srgb, opaque, {.238, 0, 1, 1}, {.342, 0, 1, 1});
  expect(etc2_rgb8a1unorm, cut_out, {.518, 0, 1, 1}, {0, 0, 0, 0});
  expect(etc2_rgb8a1unorm_srgb, cut_out, {.231, 0, 1, 1}, {0, 0, 0, 0});
  expect(etc2_rgba8unorm, joined(eac, opaque), {.525, .008, 1, .227}, {.620, .008, 1, .227});
  expect(etc2_rgba8unorm_srgb, joined(eac, opaque), {.238, 0, 1, .227}, {.342, 0, 1, .227});
  expect(eac_r11unorm, eac, {.229, 0, 0, 1}, {.229, 0, 0, 1});
  expect(eac_r11snorm, eac, {.454, 0, 0, 1}, {.454, 0, 0, 1});
  expect(eac_rg11unorm, joined(eac, eac), {.229, .229, 0, 1}, {.229, .229, 0, 1});
  expect(eac_rg11snorm, joined(eac, eac), {.454, .454, 0, 1}, {.454, .454, 0, 1});
}

TEST_P(GraphicsMobileFormats, AstcBlocksOfEachSizeDecode) {
  if (!support(Format::astc_4x4_unorm).sampled) GTEST_SKIP() << "the device lacks ASTC formats";
  // A void-extent block, which has one colour: 1, 0.5, 0, 0.25.
  const Octets block{0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF,
                     0xFF, 0xFF, 0x80, 0x80, 0,    0,    0x40, 0x40};
  for (auto i = std::to_underlying(Format::astc_4x4_unorm);
       i <= std::to_underlying(Format::astc_12x12_unorm_srgb); ++i) {
    const FormatInfo& info = info_of(Format{i});
    EXPECT_TRUE(info.name.contains(std::to_string(info.block_width) + 'x' +
                                   std::to_string(info.block_height) + '-'));
    const double green = info.name.ends_with("srgb") ? 0.216 : 0.502;
    EXPECT_TRUE(all_near(part_of(decoded(Format{i}, block), 12, 4), {1, green, 0, 0.251}, 0.005))
        << info.name;
  }
}

}  // namespace
}  // namespace halyard::test
