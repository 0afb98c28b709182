#include "conformance/graphics/fixture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace halyard::test {
namespace {

constexpr std::string_view kInitials = ".KRGBCMYW";
constexpr std::array<std::uint32_t, kInitials.size()> kSketchColors{
    0,          0xFF000000, 0xFF0000FF, 0xFF00FF00, 0xFFFF0000,
    0xFFFFFF00, 0xFFFF00FF, 0xFF00FFFF, 0xFFFFFFFF};

}  // namespace

VertexBufferLayout layout_of_vertex() {
  return {sizeof(Vertex), {{0, VertexFormat::float32x4, 0}, {1, VertexFormat::float32x4, 16}}};
}

Vec4 point_at(float x, float y, float depth, const Extent& target) {
  return {2 * x / static_cast<float>(target.width) - 1,
          1 - 2 * y / static_cast<float>(target.height), depth, 1};
}

Vec4 box_at(float x, float y, float width, float height, const Extent& target) {
  const Vec4 first = point_at(x, y, 0, target);
  const Vec4 last = point_at(x + width, y + height, 0, target);
  return {first[0], first[1], last[0], last[1]};
}

std::vector<Vec4> centres_of(const Extent& size) {
  const auto centre = [](std::uint32_t index, std::uint32_t count) {
    return (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
  };
  std::vector<Vec4> points;
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      points.push_back({centre(x, size.width), centre(y, size.height), 0, 0});
    }
  }
  return points;
}

Words texels_of(std::string_view sketch) {
  Words texels;
  for (const char letter : sketch) {
    if (letter != ' ') texels.push_back(kSketchColors.at(kInitials.find(letter)));
  }
  return texels;
}

Numbers channel(const Numbers& texels, std::size_t index) {
  Numbers one;
  for (; index < texels.size(); index += 4) one.push_back(texels[index]);
  return one;
}

Numbers numbers_from(const Words& bits, Numeric numeric) {
  Numbers numbers;
  for (const std::uint32_t word : bits) {
    switch (numeric) {
      case Numeric::floating: numbers.push_back(std::bit_cast<float>(word)); break;
      case Numeric::signed_integer: numbers.push_back(std::bit_cast<std::int32_t>(word)); break;
      case Numeric::unsigned_integer: numbers.push_back(word); break;
    }
  }
  return numbers;
}

testing::AssertionResult all_near(const Numbers& actual, const Numbers& expected,
                                  double tolerance) {
  const auto close = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
  if (std::ranges::equal(actual, expected, close)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(actual) << " is not within "
                                     << tolerance << " of " << testing::PrintToString(expected);
}

std::uint32_t first_seed() {
  return static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed)) * 1000;
}

ShaderDesc shader(std::string_view name) { return {.bundle = bundle_named(name)}; }

RenderPipelineDesc completed(RenderPipelineDesc desc) {
  if (!desc.vertex.bundle && !desc.mesh.bundle) desc.vertex = shader("quad");
  if (!desc.fragment.bundle) desc.fragment = shader("paint");
  if (desc.targets.empty()) desc.targets = {{Format::rgba8unorm}};
  return desc;
}

void begin_clearing(Graph& graph, const TextureView& target) {
  graph.begin_pass({.color = {{.view = target, .clear = Color{}}}});
}

void draw_quad(Graph& graph, const RenderPipeline& pipeline, const Quad& quad, DrawDesc desc) {
  desc.count = 6;
  desc.push = bytes_of(quad);
  graph.draw(pipeline, desc);
}

void GraphicsConformance::SetUp() {
  Conformance::SetUp();
  if (IsSkipped()) return;
  SKIP_WITHOUT(capability::graphics);
}

void GraphicsConformance::TearDown() {
  if (runs_twice_ && ran_a_graph_ && device_ && !HasFailure()) {
    SCOPED_TRACE("with graphs compiled");
    compiles_graphs_ = true;
    TestBody();
  }
  probes_.clear();
  pipelines_.clear();
  Conformance::TearDown();
}

void GraphicsConformance::run(const Graph& graph, const List<SlotBinding>& slots) {
  ran_a_graph_ = true;
  if (compiles_graphs_) {
    Conformance::run(must(device_.compile(graph)), slots);
  } else {
    Conformance::run(graph, slots);
  }
}

Texture GraphicsConformance::texture(const TextureDesc& desc) const {
  return must(device_.create_texture(desc));
}

Texture GraphicsConformance::texture_like(const HostTexture& host, TextureUsage usage) const {
  const TextureShape& shape = host.shape();
  const Octets data = host.all_mips();
  return texture({.format = shape.format,
                  .size = shape.size,
                  .dimension = shape.dimension,
                  .mips = shape.mips,
                  .usage = usage,
                  .data = bytes_of(data)});
}

Texture GraphicsConformance::canvas(Format format, std::uint32_t samples) const {
  return texture({.label = "canvas", .format = format, .size = kCanvas, .samples = samples});
}

Texture GraphicsConformance::sketched(std::string_view sketch) const {
  const Words texels = texels_of(sketch);
  const auto rows = static_cast<std::uint32_t>(std::ranges::count(sketch, ' ')) + 1;
  return texture({.label = "sketch",
                  .format = Format::rgba8unorm,
                  .size = {static_cast<std::uint32_t>(texels.size()) / rows, rows},
                  .data = bytes_of(texels)});
}

Sampler GraphicsConformance::sampler(const SamplerDesc& desc) const {
  return must(device_.create_sampler(desc));
}

RenderPipeline GraphicsConformance::pipeline(RenderPipelineDesc desc) {
  return pipelines_.emplace_back(must(device_.create_render_pipeline(completed(std::move(desc)))));
}

Octets GraphicsConformance::octets_of(const Texture& texture, std::uint32_t mip) const {
  Octets octets(bytes_in_mip(texture.shape(), mip), 0xEE);
  must(device_.read(texture.mip(mip), writable_bytes_of(octets)));
  return octets;
}

Words GraphicsConformance::words_of(const Texture& texture, std::uint32_t mip) const {
  Words words(bytes_in_mip(texture.shape(), mip) / 4, 0xEEEEEEEE);
  must(device_.read(texture.mip(mip), writable_bytes_of(words)));
  return words;
}

std::string GraphicsConformance::sketch_of(const Texture& texture) const {
  const Words texels = words_of(texture);
  std::string sketch;
  for (std::size_t i = 0; i < texels.size(); ++i) {
    if (i != 0 && i % texture.shape().size.width == 0) sketch += ' ';
    const std::size_t found = std::ranges::find(kSketchColors, texels[i]) - kSketchColors.begin();
    sketch += found < kInitials.size() ? kInitials[found] : '?';
  }
  return sketch;
}

testing::AssertionResult GraphicsConformance::matches(const Texture& texture,
                                                      const HostTexture& host) const {
  for (std::uint32_t mip = 0; mip < host.shape().mips; ++mip) {
    auto same = same_bytes(bytes_of(octets_of(texture, mip)), bytes_of(host.mip(mip)));
    if (!same) return same << ", in mip " << mip << " of " << to_string(host.shape());
  }
  return testing::AssertionSuccess();
}

std::string GraphicsConformance::painted(const std::function<void(Graph&)>& draws,
                                         const DepthStencilAttachment& depth_stencil) {
  const Texture target = canvas();
  Graph graph;
  graph.begin_pass({.color = {{.view = target, .clear = Color{}}}, .depth_stencil = depth_stencil});
  draws(graph);
  graph.end_pass();
  run(graph);
  return sketch_of(target);
}

std::string GraphicsConformance::drawn(const RenderPipeline& pipeline, const DrawDesc& desc) {
  return painted([&](Graph& graph) { graph.draw(pipeline, desc); });
}

Numbers GraphicsConformance::probe(std::string_view name, const List<Binding>& images,
                                   const std::vector<Vec4>& points) {
  probes_.push_back(kernel("probe_" + std::string(name)));
  const Buffer seen = zeroed("seen", points.size() * sizeof(Vec4));
  Graph graph;
  std::vector<Binding> bind{graph.data(bytes_of(points)), seen};
  bind.insert(bind.end(), images.begin(), images.end());
  graph.dispatch(probes_.back(),
                 {.groups = {static_cast<std::uint32_t>(points.size())}, .bind = bind});
  run(graph);
  return numbers_from(words_in(seen), probes_.back().entry_point().bindings[2].numeric);
}

Numbers GraphicsConformance::depths_of(const Texture& texture) {
  return channel(probe("2d", {{texture, sampler()}}, centres_of(texture.shape().size)), 0);
}

Numbers GraphicsConformance::stencils_of(const Texture& texture) {
  const Binding stencil(texture.view({.aspect = Aspect::stencil}), sampler());
  return channel(probe("uint", {stencil}, centres_of(texture.shape().size)), 0);
}

}  // namespace halyard::test
