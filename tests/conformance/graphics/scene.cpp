#include "conformance/graphics/scene.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace halyard::test {
namespace {

constexpr std::uint32_t kSceneStates = 12;
constexpr std::uint32_t kSceneDraws = 60;

template <class Enum>
Enum any_up_to(Dice& dice, Enum last) {
  return static_cast<Enum>(dice.below(std::to_underlying(last) + 1));
}

/// The default half of the time, so that state with no effect is common and many draws show.
template <class T>
T often_default(Dice& dice, const T& other, const T& usual = {}) {
  return dice.one_in(2) ? usual : other;
}

std::vector<VertexBufferLayout> random_layouts(Dice& dice) {
  using V = VertexFormat;
  switch (dice.below(3)) {
    case 0: return {layout_of_vertex()};
    case 1: return {{4, {{1, V::unorm8x4}}, true}, {12, {{0, V::float32x3}}}};
    default: return {{24, {{1, V::unorm8x4, 0}, {0, V::float32x4, 8}}}};
  }
}

RenderPipelineDesc random_state(Dice& dice, const DeviceInfo& device, std::uint32_t samples) {
  const auto blend = [&] {
    return often_default(
        dice, Blend{any_up_to(dice, BlendFactor::one_minus_constant),
                    any_up_to(dice, BlendFactor::constant), any_up_to(dice, BlendOp::max)});
  };
  const auto compare = [&] {
    return often_default(dice, any_up_to(dice, Compare::always), Compare::always);
  };
  const auto face = [&] {
    const auto op = [&] { return any_up_to(dice, StencilOp::decrement_wrap); };
    return often_default(dice, StencilFace{compare(), op(), op(), op()});
  };
  const auto mask = [&] {
    return often_default<std::uint8_t>(dice, static_cast<std::uint8_t>(dice.below(8)), 0xFF);
  };
  RenderPipelineDesc desc{
      .vertex = shader("plain"),
      .fragment = shader("paint"),
      .vertex_buffers = random_layouts(dice),
      .primitive = {.topology = often_default(dice, any_up_to(dice, Topology::point_list)),
                    .cull = any_up_to(dice, Cull::back),
                    .front_face = any_up_to(dice, FrontFace::cw),
                    .restart = dice.one_in(2),
                    .depth_clamp = dice.one_in(3) && device.has(capability::depth_clamp)},
      .targets = {{Format::rgba8unorm, blend(), blend(),
                   often_default(dice, any_up_to(dice, WriteMask::all), WriteMask::all)}},
      .depth_stencil = {Scene::kDepthStencil, compare(), dice.one_in(2),
                        often_default(dice, DepthBias{8.0F * static_cast<float>(dice.below(4))}),
                        face(), face(), mask(), mask()},
      .multisample = {.samples = samples, .alpha_to_coverage = dice.one_in(3)},
      .baked = dice.one_in(6)};
  if (samples > 1) {
    desc.multisample.mask = often_default(dice, dice.word(), desc.multisample.mask);
    if (dice.one_in(4) && device.has(capability::wireframe)) {
      desc.primitive.polygon_mode = PolygonMode::line;
    }
  }
  return desc;
}

Vec4 random_color(Dice& dice) {
  Vec4 color;
  for (float& part : color) part = static_cast<float>(dice.below(256)) / 255;
  return color;
}

Scissor random_area(Dice& dice) {
  const std::uint32_t x = dice.below(Scene::kSize.width - 1);
  const std::uint32_t y = dice.below(Scene::kSize.height);
  return {x, y, 1 + dice.below(Scene::kSize.width - 1 - x),
          1 + dice.below(Scene::kSize.height - y)};
}

bool has_faces(const RenderPipelineDesc& state) {
  return state.primitive.topology <= Topology::triangle_strip;
}

/// Runs of vertices that cover a draw's area between them, each a primitive or a strip.
std::vector<std::vector<Vec4>> runs_of(const Scene::Draw& draw, Topology topology) {
  std::vector<std::vector<Vec4>> runs;
  const auto at = [&](float x, float y) { return point_at(x, y, draw.depth, Scene::kSize); };
  for (std::uint32_t row = draw.area.y; row < draw.area.y + draw.area.height; ++row) {
    const auto top = static_cast<float>(row);
    auto left = static_cast<float>(draw.area.x);
    auto right = static_cast<float>(draw.area.x + draw.area.width);
    if (topology == Topology::point_list) {
      for (std::uint32_t x = 0; x < draw.area.width; ++x) {
        runs.push_back({at(left + static_cast<float>(x) + 0.5F, top + 0.5F)});
      }
    } else if (topology > Topology::triangle_strip) {
      runs.push_back({at(left + 0.25F, top + 0.5F), at(right + 0.25F, top + 0.5F)});
    } else {
      if (draw.clockwise) std::swap(left, right);
      const std::array corner{at(left, top), at(left, top + 1), at(right, top), at(right, top + 1)};
      runs.push_back(
          topology == Topology::triangle_strip
              ? std::vector(corner.begin(), corner.end())
              : std::vector{corner[0], corner[1], corner[2], corner[2], corner[1], corner[3]});
    }
  }
  return runs;
}

Octets vertex_bytes(const VertexBufferLayout& layout, const std::vector<Vec4>& positions,
                    const Vec4& color) {
  Octets narrow;
  for (const float part : color)
    narrow.push_back(static_cast<std::uint8_t>(std::lround(part * 255)));
  const std::size_t count = layout.per_instance ? 1 : positions.size();
  Octets bytes(count * layout.stride);
  for (std::size_t i = 0; i < count; ++i) {
    for (const auto& [location, format, offset] : layout.attributes) {
      const Bytes value = location == 0                      ? bytes_of(positions[i])
                          : format == VertexFormat::unorm8x4 ? bytes_of(narrow)
                                                             : bytes_of(color);
      std::ranges::copy(value.first(info_of(format).size),
                        writable_bytes_of(bytes).subspan(i * layout.stride + offset).begin());
    }
  }
  return bytes;
}

bool holds(Compare compare, float given, float stored) {
  // Each of the first three bits of a Compare stands for one outcome.
  return (std::to_underlying(compare) & (given < stored ? 1 : given == stored ? 2 : 4)) != 0;
}

int after(StencilOp op, int stored, int reference) {
  return std::array{
      stored,  0,          reference, std::min(stored + 1, 255), std::max(stored - 1, 0),
      ~stored, stored + 1, stored - 1}[std::to_underlying(op)];
}

void shade(ScenePixel& pixel, const RenderPipelineDesc& state, const Scene::Draw& draw,
           bool front) {
  const DepthStencilState& tests = state.depth_stencil;
  const StencilFace& face = front ? tests.stencil_front : tests.stencil_back;
  const float depth = std::min(draw.depth, 1.0F);
  const auto masked = [&](int value) {
    return static_cast<float>(value & tests.stencil_read_mask);
  };
  const bool stencil_passes =
      holds(face.compare, masked(draw.stencil_reference), masked(pixel.stencil));
  const bool depth_passes = holds(tests.compare, depth, pixel.depth);
  const StencilOp op = !stencil_passes ? face.fail : depth_passes ? face.pass : face.depth_fail;
  pixel.stencil = static_cast<std::uint8_t>(
      (after(op, pixel.stencil, draw.stencil_reference) & tests.stencil_write_mask) |
      (pixel.stencil & ~tests.stencil_write_mask));
  if (!stencil_passes || !depth_passes) return;
  if (tests.write) pixel.depth = depth;

  const ColorTarget& target = state.targets[0];
  pixel.color = blended(target, draw.color, pixel.color, draw.blend_constant);
  for (float& part : pixel.color) part = std::clamp(part, 0.0F, 1.0F);
  if (target.color != Blend{} || target.alpha != Blend{}) {
    pixel.error = 3 * pixel.error + 2.0F / 255;
  } else if (target.write_mask == WriteMask::all) {
    pixel.error = 0;
  }
}

bool contains(const Scissor& area, std::uint32_t x, std::uint32_t y) {
  return x - area.x < area.width && y - area.y < area.height;
}

}  // namespace

Vec4 blended(const ColorTarget& target, const Vec4& src, const Vec4& dst, const Vec4& constant) {
  Vec4 result = dst;
  for (std::size_t i = 0; i < 4; ++i) {
    if ((std::to_underlying(target.write_mask) >> i & 1) == 0) continue;
    const float saturated = i == 3 ? 1 : std::min(src[3], 1 - dst[3]);
    const std::array factors{0.0F,       1.0F,        src[i],         1 - src[i], src[3],
                             1 - src[3], dst[i],      1 - dst[i],     dst[3],     1 - dst[3],
                             saturated,  constant[i], 1 - constant[i]};
    const Blend& blend = i == 3 ? target.alpha : target.color;
    const float ours = src[i] * factors[std::to_underlying(blend.src)];
    const float theirs = dst[i] * factors[std::to_underlying(blend.dst)];
    result[i] = std::array{ours + theirs, ours - theirs, theirs - ours, std::min(src[i], dst[i]),
                           std::max(src[i], dst[i])}[std::to_underlying(blend.op)];
  }
  return result;
}

Scene random_scene(Dice& dice, const DeviceInfo& device, std::uint32_t samples) {
  Scene scene;
  while (scene.states.size() < kSceneStates) {
    scene.states.push_back(random_state(dice, device, samples));
  }
  const std::uint32_t shift = dice.below(kSceneDraws);
  for (std::uint32_t i = 0; i < kSceneDraws; ++i) {
    const std::uint32_t rank = (i * 37 + shift) % kSceneDraws;
    const Scissor whole{0, 0, Scene::kSize.width, Scene::kSize.height};
    scene.draws.push_back({.state = dice.below(kSceneStates),
                           .area = random_area(dice),
                           .scissor = dice.one_in(5) ? random_area(dice) : whole,
                           .clockwise = dice.one_in(2),
                           .color = random_color(dice),
                           .depth = (static_cast<float>(rank) + 0.5F) / kSceneDraws,
                           .stencil_reference = static_cast<std::uint8_t>(dice.below(4)),
                           .blend_constant = often_default(dice, random_color(dice)),
                           .ends_pass = dice.one_in(20)});
  }
  // One, of triangles, lies beyond the far plane.
  const auto far = std::ranges::find_if(
      scene.draws, [&](const Scene::Draw& draw) { return has_faces(scene.states[draw.state]); });
  if (far != scene.draws.end()) far->depth = 1.5;
  return scene;
}

void record(Graph& graph, const Scene& scene, const Scene::Draw& draw,
            const RenderPipeline& pipeline) {
  const RenderPipelineDesc& state = scene.states[draw.state];
  const Topology topology = state.primitive.topology;
  const bool strip = topology == Topology::triangle_strip || topology == Topology::line_strip;
  const auto runs = runs_of(draw, topology);
  std::vector<Vec4> positions;
  Words indices;
  for (const std::vector<Vec4>& run : runs) {
    for (const Vec4& position : run) {
      indices.push_back(static_cast<std::uint32_t>(positions.size()));
      positions.push_back(position);
    }
    if (strip) indices.push_back(0xFFFFFFFF);
  }
  std::vector<Range> vertices;
  vertices.reserve(state.vertex_buffers.size());
  for (const VertexBufferLayout& layout : state.vertex_buffers) {
    vertices.push_back(graph.data(bytes_of(vertex_bytes(layout, positions, draw.color))));
  }
  DrawDesc desc{.vertices = vertices,
                .scissor = draw.scissor,
                .stencil_reference = draw.stencil_reference,
                .blend_constant = draw.blend_constant};
  if (strip && !state.primitive.restart) {
    desc.count = static_cast<std::uint32_t>(runs[0].size());
    for (; desc.first < positions.size(); desc.first += desc.count) graph.draw(pipeline, desc);
  } else {
    desc.count = static_cast<std::uint32_t>(indices.size());
    if (state.primitive.restart) desc.indices = graph.data(bytes_of(indices));
    graph.draw(pipeline, desc);
  }
}

std::vector<ScenePixel> pixels_of(const Scene& scene) {
  std::vector<ScenePixel> pixels(std::size_t{Scene::kSize.width} * Scene::kSize.height);
  for (const Scene::Draw& draw : scene.draws) {
    const RenderPipelineDesc& state = scene.states[draw.state];
    const PrimitiveState& primitive = state.primitive;
    const bool front =
        !has_faces(state) || draw.clockwise == (primitive.front_face == FrontFace::cw);
    if (has_faces(state) && primitive.cull == (front ? Cull::front : Cull::back)) continue;
    if (draw.depth > 1 && !primitive.depth_clamp) continue;
    for (std::uint32_t i = 0; i < pixels.size(); ++i) {
      const std::uint32_t x = i % Scene::kSize.width;
      const std::uint32_t y = i / Scene::kSize.width;
      if (contains(draw.area, x, y) && contains(draw.scissor, x, y)) {
        shade(pixels[i], state, draw, front);
      }
    }
  }
  return pixels;
}

}  // namespace halyard::test
