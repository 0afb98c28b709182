#include "frame.hpp"

#include <algorithm>
#include <cmath>

namespace halyard::bench {
namespace {

/// An image on the CPU. Only one of the lists is used.
struct Canvas {
  std::vector<std::uint32_t> colors;
  std::vector<float> depths;

  float channel(std::size_t at, int index) const {
    if (colors.empty()) return index == 0 ? depths[at] : 0;
    return static_cast<float>(colors[at] >> (8 * index) & 0xFF) / 255;
  }
};

/// The pixels that a draw covers along one axis, and the texels that they sample.
struct Axis {
  /// `start` and `extent` are the object's, in pixels.
  Axis(float start, float extent, float from, float to)
      : origin(std::lround(start)),
        length(std::lround(extent)),
        first(std::lround(start + (from * extent))),
        end(std::lround(start + (to * extent))) {}

  void clip(long from, long count) {
    first = std::max(first, from);
    end = std::min(end, from + count);
  }
  long texel(long pixel, long texels) const { return (pixel - origin) * texels / length; }

  long origin, length, first, end;
};

void paint_draw(const Frame& frame, const Frame::Pass& pass, const Frame::Draw& draw,
                const std::array<float, 4>& ambient, std::vector<Canvas>& canvases) {
  const Frame::State& state = frame.states[draw.state];
  const Frame::Object& object = frame.objects[draw.object];
  const auto& [top_left, top_right, bottom_left, bottom_right] = frame.meshes[draw.mesh];
  const auto [left, top, width, height] = object.rectangle;
  const float half = static_cast<float>(frame.size) / 2;
  Axis across((left + 1) * half, width * half, top_left[0], bottom_right[0]);
  Axis down((1 - top) * half, -height * half, top_left[1], bottom_right[1]);
  if (draw.scissor) {
    across.clip(draw.scissor->x, draw.scissor->width);
    down.clip(draw.scissor->y, draw.scissor->height);
  }

  const long texels = frame.images[draw.image].size;
  for (long y = down.first; y < down.end; ++y) {
    for (long x = across.first; x < across.end; ++x) {
      const std::size_t at = (y * frame.size) + x;
      if (state.has_depth && state.compare != Compare::always) {
        float& depth = canvases[pass.depth].depths[at];
        if (object.depth > depth) continue;  // Where two depths are equal, so are the results.
        depth = object.depth;
      }
      if (!state.has_color) continue;
      const std::size_t texel = (down.texel(y, texels) * texels) + across.texel(x, texels);
      Canvas& target = canvases[pass.color];
      std::uint32_t pixel = 0;
      for (int index = 0; index < 4; ++index) {
        const float value = (canvases[draw.image].channel(texel, index) * object.scale[index]) +
                            object.color[index] + ambient[index] +
                            (state.adds ? target.channel(at, index) : 0);
        pixel |= static_cast<std::uint32_t>(std::lround(std::min(value, 1.0F) * 255))
                 << (8 * index);
      }
      target.colors[at] = pixel;
    }
  }
}

}  // namespace

std::vector<std::uint32_t> paint(const Frame& frame, std::uint32_t number) {
  std::vector<Canvas> canvases;
  canvases.reserve(frame.images.size());
  for (const Frame::Image& image : frame.images) canvases.push_back({.colors = image.texels});
  const std::size_t pixels = std::size_t{frame.size} * frame.size;
  for (const Frame::Pass& pass : frame.passes) {
    if (pass.color != Frame::kNone) canvases[pass.color].colors.assign(pixels, 0);
    if (pass.depth != Frame::kNone) canvases[pass.depth].depths.assign(pixels, pass.clear_depth);
    for (const Frame::Draw& draw : pass.draws) {
      if (!draw.is_culled_in(number))
        paint_draw(frame, pass, draw, frame.ambient_in(number), canvases);
    }
  }
  return std::move(canvases[frame.result()].colors);
}

}  // namespace halyard::bench
