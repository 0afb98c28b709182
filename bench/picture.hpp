#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "halyard/render_state.hpp"

/// Drawing, described once for every renderer and for the CPU. The target is rgba8unorm and starts
/// at zero, and its depth is depth32float. Every result is exact.
namespace halyard::bench {

/// The state of one pipeline. All have the same shaders.
struct Permutation {
  bool culls_back = false;
  bool strip = false;
  Compare compare = Compare::always;
  bool writes_depth = false;
  bool writes_alpha = false;
  bool blends = false;
  BlendOp op = BlendOp::add;  ///< With both factors one.

  /// Which of kCorners make a rectangle.
  std::uint32_t first_vertex() const { return strip ? 6 : 0; }
  std::uint32_t vertices() const { return strip ? 4 : 6; }
};

/// Up to 256, no two with the same effect. Even a few differ in every piece of state.
std::vector<Permutation> permutations(std::uint32_t count);

/// The vertex buffer: x and y of a list's vertices, and then of a strip's.
inline constexpr std::array<float, 20> kCorners{0, 0, 1, 0, 0, 1, 0, 1, 1, 0,
                                                1, 1, 0, 0, 1, 0, 0, 1, 1, 1};
inline constexpr float kClearDepth = 0.5F;

/// One draw's uniforms, as far apart as any device wants them.
struct alignas(256) Tile {
  static constexpr std::uint32_t kBoundBytes = 48;

  /// A corner and a size, in clip space. With a negative width it faces back.
  std::array<float, 4> rectangle{};
  std::array<float, 4> color{};
  float depth = 0;
};

struct Picture {
  std::uint32_t size = 0;  ///< Of both sides; a power of two, at least 64.
  // Both by draw.
  std::vector<Tile> tiles{};
  std::vector<std::uint32_t> pipelines{};
};

enum class DrawOrder : std::uint8_t { by_pipeline, shuffled };

struct PictureDesc {
  std::uint32_t size = 0;
  std::uint32_t draws = 0;  ///< Up to 16,384, spread evenly over the pipelines.
  std::uint32_t pipelines = 0;
  DrawOrder order = DrawOrder::by_pipeline;
};

/// Tiles of 16 by 16 pixels, equal for equal descriptions.
Picture random_picture(const PictureDesc& desc);

/// The pixels, worked out on the CPU. `salt` is the shaders' SALT, which is below 128.
std::vector<std::uint32_t> paint(const Picture& picture, std::span<const Permutation> pipelines,
                                 std::uint32_t salt);

}  // namespace halyard::bench
