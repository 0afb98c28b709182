#include "picture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace halyard::bench {
namespace {

constexpr std::uint32_t kTileSide = 16;

bool passes(Compare compare, float depth, float stored) {
  switch (compare) {
    case Compare::less: return depth < stored;
    case Compare::less_equal: return depth <= stored;
    case Compare::greater: return depth > stored;
    default: return true;
  }
}

int blended(const Permutation& state, int source, int target) {
  if (!state.blends) return source;
  if (state.op == BlendOp::max) return std::max(source, target);
  return std::clamp(state.op == BlendOp::add ? target + source : target - source, 0, 255);
}

std::uint32_t shaded(const Permutation& state, const Tile& tile, std::uint32_t salt,
                     std::uint32_t pixel) {
  for (std::uint32_t channel = 0; channel < (state.writes_alpha ? 4U : 3U); ++channel) {
    const std::uint32_t shift = 8 * channel;
    const auto source = static_cast<int>(std::lround(tile.color[channel] * 255) + salt);
    const int value = blended(state, source, static_cast<int>(pixel >> shift & 0xFF));
    pixel = (pixel & ~(0xFFU << shift)) | static_cast<std::uint32_t>(value) << shift;
  }
  return pixel;
}

}  // namespace

std::vector<Permutation> permutations(std::uint32_t count) {
  constexpr std::array kCompares{Compare::less, Compare::less_equal, Compare::greater,
                                 Compare::always};
  constexpr std::array kOps{BlendOp::add, BlendOp::add, BlendOp::reverse_subtract, BlendOp::max};
  std::vector<Permutation> all;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t bits = index * 73 % 256;  // An odd step visits every value.
    all.push_back({.culls_back = (bits & 1) != 0,
                   .strip = (bits & 2) != 0,
                   .compare = kCompares[bits >> 2 & 3],
                   .writes_depth = (bits & 16) != 0,
                   .writes_alpha = (bits & 32) != 0,
                   .blends = bits >> 6 != 0,
                   .op = kOps[bits >> 6]});
  }
  return all;
}

Picture random_picture(const PictureDesc& desc) {
  std::minstd_rand random(1);
  // No two depths are equal, so that no test hangs on a rasteriser's last bit.
  std::vector<std::uint32_t> ranks(desc.draws);
  std::iota(ranks.begin(), ranks.end(), 0U);
  std::ranges::shuffle(ranks, random);

  const auto below = [&](std::uint32_t end) { return static_cast<float>(random() % end); };
  const float pixel = 2.0F / static_cast<float>(desc.size);
  const float side = kTileSide * pixel;
  Picture picture{.size = desc.size};
  for (std::uint32_t draw = 0; draw < desc.draws; ++draw) {
    const float x = (below(desc.size - kTileSide) * pixel) - 1;
    const float y = (below(desc.size - kTileSide) * pixel) - 1;
    const std::uint32_t step = ranks[draw] * 16384 / desc.draws;
    Tile& tile = picture.tiles.emplace_back(
        Tile{.rectangle = {x, y, side, side}, .depth = (static_cast<float>(step) + 0.5F) / 16384});
    if (random() % 4 == 0) tile.rectangle = {x + side, y, -side, side};
    for (float& channel : tile.color) channel = below(128) / 255;
    picture.pipelines.push_back(draw * desc.pipelines / desc.draws);
  }
  if (desc.order == DrawOrder::shuffled) std::ranges::shuffle(picture.pipelines, random);
  return picture;
}

std::vector<std::uint32_t> paint(const Picture& picture, std::span<const Permutation> pipelines,
                                 std::uint32_t salt) {
  const std::size_t size = picture.size;
  std::vector<std::uint32_t> pixels(size * size);
  std::vector<float> depths(size * size, kClearDepth);
  const auto in_pixels = [&](float clip) {
    return static_cast<std::size_t>((clip + 1) / 2 * static_cast<float>(size));
  };
  for (std::size_t draw = 0; draw < picture.tiles.size(); ++draw) {
    const Tile& tile = picture.tiles[draw];
    const Permutation& state = pipelines[picture.pipelines[draw]];
    const auto [x, y, width, height] = tile.rectangle;
    if (state.culls_back && width < 0) continue;
    const std::size_t top_left =
        (in_pixels(-(y + height)) * size) + in_pixels(std::min(x, x + width));
    for (std::size_t row = 0; row < kTileSide; ++row) {
      for (std::size_t column = 0; column < kTileSide; ++column) {
        const std::size_t at = top_left + (row * size) + column;
        if (!passes(state.compare, tile.depth, depths[at])) continue;
        if (state.writes_depth) depths[at] = tile.depth;
        pixels[at] = shaded(state, tile, salt, pixels[at]);
      }
    }
  }
  return pixels;
}

}  // namespace halyard::bench
