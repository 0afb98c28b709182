// Textures of every arrangement, their views and their lifetimes.
#include <algorithm>
#include <numeric>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsTextures);

/// An r32float texture whose texels count up from zero, in the order of TextureDesc::data.
Texture counting(const Device& device, Dimension dimension, Extent size, std::uint32_t mips = 1) {
  std::size_t bytes = 0;
  for (std::uint32_t mip = 0; mip < mips; ++mip) {
    bytes += bytes_in_mip({Format::r32float, size, dimension}, mip);
  }
  std::vector<float> texels(bytes / 4);
  std::iota(texels.begin(), texels.end(), 0.0F);
  return must(device.create_texture({.label = "counting",
                                     .format = Format::r32float,
                                     .size = size,
                                     .dimension = dimension,
                                     .mips = mips,
                                     .data = bytes_of(texels)}));
}

TEST_P(GraphicsTextures, DescribeThemselves) {
  const Texture usual =
      texture({.label = "albedo", .format = Format::rgba8unorm, .size = {20, 3}, .mips = kAll});
  EXPECT_EQ(usual.label(), "albedo");
  EXPECT_EQ(usual.shape(), (TextureShape{Format::rgba8unorm, {20, 3, 1}, Dimension::d2, 5, 1}));
  EXPECT_EQ(usual.usage(), TextureUsage::sampled | TextureUsage::target);

  const auto mips_of = [&](Dimension dimension) {
    return texture({.format = Format::r8unorm,
                    .size = {2, 2, 16},
                    .dimension = dimension,
                    .mips = kAll})
        .shape()
        .mips;
  };
  EXPECT_EQ(mips_of(Dimension::d3), 5U);
  EXPECT_EQ(mips_of(Dimension::d2_array), 2U);
  EXPECT_EQ(texture({.format = Format::r32uint, .usage = TextureUsage::storage}).usage(),
            TextureUsage::storage);
  EXPECT_EQ(Texture().label(), "");
  EXPECT_EQ(Texture().shape().format, Format::none);
  EXPECT_FALSE(TextureView(Texture()));
}

TEST_P(GraphicsTextures, OfEveryDimensionKeepTheirDataAndReadAsZeroBeyondIt) {
  std::vector<TextureShape> shapes{{Format::rg8uint, {13, 6}, Dimension::d2, 4},
                                   {Format::r8uint, {5, 3, 3}, Dimension::d2_array, 3},
                                   {Format::rgba8unorm, {5, 5, 6}, Dimension::cube, 3},
                                   {Format::r16uint, {3, 5, 9}, Dimension::d3, 4}};
  if (has(capability::texture_1d)) shapes.push_back({Format::r8uint, {37}, Dimension::d1, 1});
  if (has(capability::cube_arrays)) {
    shapes.push_back({Format::rg32uint, {2, 2, 12}, Dimension::cube_array, 2});
  }
  for (const TextureShape& shape : shapes) {
    SCOPED_TRACE(to_string(shape));
    const HostTexture host(shape, 1);
    // Dropping this one leaves its bytes in memory that the next may take.
    EXPECT_TRUE(matches(texture_like(host), host));
    must(device_.wait_idle());
    for (const std::uint32_t given : {0U, 1U}) {
      const Texture partial = texture({.format = shape.format,
                                       .size = shape.size,
                                       .dimension = shape.dimension,
                                       .mips = shape.mips,
                                       .data = given == 0 ? Bytes() : bytes_of(host.mip(0))});
      for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
        EXPECT_SAME(octets_of(partial, mip),
                    mip < given ? host.mip(mip) : Octets(host.mip(mip).size()));
      }
    }
  }
}

TEST_P(GraphicsTextures, AreSampledByTheCoordinatesOfTheirDimension) {
  const auto seen = [&](const char* name, const Texture& image, const std::vector<Vec4>& points) {
    return channel(probe(name, {{image, sampler()}}, points), 0);
  };
  EXPECT_EQ(seen("2d", counting(device_, Dimension::d2, {4, 2}, 3),
                 {{0, 0}, {0.9F, 0}, {0, 0.9F}, {0.9F, 0, 0, 1}, {0, 0, 0, 2}}),
            (Numbers{0, 3, 4, 9, 10}));
  EXPECT_EQ(seen("array", counting(device_, Dimension::d2_array, {2, 2, 3}, 2),
                 {{0.9F, 0, 0}, {0, 0.9F, 2}, {0, 0, 1, 1}}),
            (Numbers{1, 10, 13}));
  EXPECT_EQ(seen("3d", counting(device_, Dimension::d3, {2, 2, 4}, 2),
                 {{0.9F, 0, 0}, {0, 0.9F, 0.6F}, {0, 0, 0.9F, 1}}),
            (Numbers{1, 10, 17}));
  // The top left texel of each face, and then the bottom left one of the first.
  const std::vector<Vec4> corners{{1, 0.5, 0.5},  {-1, 0.5, -0.5}, {-0.5, 1, -0.5}, {-0.5, -1, 0.5},
                                  {-0.5, 0.5, 1}, {0.5, 0.5, -1},  {1, -0.5, 0.5}};
  EXPECT_EQ(seen("cube", counting(device_, Dimension::cube, {2, 2, 6}), corners),
            (Numbers{0, 4, 8, 12, 16, 20, 2}));
  if (has(capability::cube_arrays)) {
    EXPECT_EQ(seen("cube_array", counting(device_, Dimension::cube_array, {1, 1, 12}),
                   {{-1, 0, 0, 0}, {0, 0, 1, 1}}),
              (Numbers{1, 10}));
  }
  if (has(capability::texture_1d)) {
    EXPECT_EQ(seen("1d", counting(device_, Dimension::d1, {5}), {{0}, {0.7F}}), (Numbers{0, 3}));
  }
}

TEST_P(GraphicsTextures, AViewOfSomeMipsShowsOnlyThose) {
  // The mips start at 0, 8, 12 and 14.
  const Texture image = counting(device_, Dimension::d2, {8, 1}, 4);
  const auto seen = [&](const TextureView& view) {
    return channel(probe("2d", {{view, sampler()}}, {{0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 9}}), 0);
  };
  EXPECT_EQ(seen(image.view({.first_mip = 1})), (Numbers{8, 12, 14}));
  EXPECT_EQ(seen(image.view({.mips = 2})), (Numbers{0, 8, 8}));
  EXPECT_EQ(seen(image.view({.first_mip = 1}).mip(1)), (Numbers{12, 12, 12}));
  EXPECT_EQ(seen(image), (Numbers{0, 8, 14}));
}

TEST_P(GraphicsTextures, AViewOfSomeLayersIsSeenAsItsBindingDeclares) {
  SKIP_WITHOUT(capability::texture_views);
  const auto seen = [&](const char* name, const TextureView& view, const Vec4& point) {
    return probe(name, {{view, sampler()}}, {point})[0];
  };
  const Texture cube = counting(device_, Dimension::cube, {2, 2, 6}, 2);
  EXPECT_EQ(seen("2d", cube.layer(3), {0.9F, 0}), 13);
  EXPECT_EQ(seen("2d", cube.mip(1).layer(4), {}), 28);
  EXPECT_EQ(seen("array", cube, {0, 0, 5}), 20);
  EXPECT_EQ(
      seen("array", cube.view({.first_layer = 1}).view({.first_layer = 1, .layers = 2}), {0, 0, 7}),
      12);
  EXPECT_EQ(seen("array", counting(device_, Dimension::d2, {2, 1}), {0.9F}), 1);
  if (has(capability::cube_arrays)) {
    const Texture cubes = counting(device_, Dimension::cube_array, {1, 1, 12});
    EXPECT_EQ(seen("cube", cubes.view({.first_layer = 6}), {0, 1, 0}), 8);
  }
  const Numbers both =
      probe("pair", {cube.layer(1), cube.mip(1).layer(2), {}, sampler(), sampler()}, {{}});
  EXPECT_EQ(both, (Numbers{4, 26, 4, 0}));
}

TEST_P(GraphicsTextures, LiveAsLongAsAGraphAProgramOrRunningWorkNeedsThem) {
  const Texture target = canvas();
  const auto record = [&](std::string_view sketch) {
    Graph graph;
    begin_clearing(graph, target);
    graph.draw(must(device_.create_render_pipeline(
                   completed({.vertex = shader("cover"), .fragment = shader("show")}))),
               {.count = 3, .bind = {sketched(sketch), sampler()}});
    graph.end_pass();
    return graph;
  };
  const Program program = must(device_.compile(record("RG")));
  for (int i = 0; i < 8; ++i) must(device_.submit(record(i % 2 == 0 ? "W" : "B Y")));
  EXPECT_EQ(sketch_of(target), "BBBB BBBB YYYY YYYY");
  run(program);
  EXPECT_EQ(sketch_of(target), "RRGG RRGG RRGG RRGG");
}

TEST_P(GraphicsTextures, GiveTheirMemoryBackAndMayOutliveTheirDevice) {
  const auto bytes_held = [&] {
    must(device_.wait_idle());
    std::uint64_t bytes = 0;
    for (const MemoryHeap& heap : must(device_.memory())) bytes += heap.buffer_bytes;
    return bytes;
  };
  const TextureDesc megabyte{.format = Format::rgba8unorm, .size = {512, 512}};
  TextureView view = texture(megabyte).mip(0);
  const std::uint64_t with_it = bytes_held();
  view = {};
  EXPECT_LE(bytes_held() + (1 << 20), with_it);

  const Texture last = texture(megabyte);
  const Sampler how = sampler();
  const RenderPipeline paint =
      must(device_.create_render_pipeline(completed({.build = Build::background})));
  close();
  EXPECT_EQ(last.shape().size, megabyte.size);
  EXPECT_OK(paint.wait());
}

}  // namespace
}  // namespace halyard::test
