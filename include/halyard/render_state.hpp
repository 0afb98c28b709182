#pragma once

#include <cstdint>
#include <vector>

#include "halyard/format.hpp"

/// The fixed-function state of a render pipeline, with WebGPU's names and meanings. Enumerators'
/// values are stable.
namespace halyard {

inline constexpr std::uint32_t kMaxColorTargets = 8;
inline constexpr std::uint32_t kMaxVertexBuffers = 16;
inline constexpr std::uint32_t kMaxVertexAttributes = 32;

enum class Topology : std::uint8_t {
  triangle_list,
  triangle_strip,
  line_list,
  line_strip,
  point_list,  ///< The vertex shader must write the points' size.
};

enum class Cull : std::uint8_t { none, front, back };

/// The winding of a triangle that faces front, with Y up.
enum class FrontFace : std::uint8_t { ccw, cw };

/// All but `fill` need capability::wireframe.
enum class PolygonMode : std::uint8_t { fill, line };

enum class Compare : std::uint8_t {
  never,
  less,
  equal,
  less_equal,
  greater,
  not_equal,
  greater_equal,
  always,
};

enum class StencilOp : std::uint8_t {
  keep,
  zero,
  replace,
  increment_clamp,
  decrement_clamp,
  invert,
  increment_wrap,
  decrement_wrap,
};

enum class BlendFactor : std::uint8_t {
  zero,
  one,
  src,
  one_minus_src,
  src_alpha,
  one_minus_src_alpha,
  dst,
  one_minus_dst,
  dst_alpha,
  one_minus_dst_alpha,
  src_alpha_saturated,
  constant,  ///< DrawDesc::blend_constant.
  one_minus_constant,
};

/// `min` and `max` ignore the factors.
enum class BlendOp : std::uint8_t { add, subtract, reverse_subtract, min, max };

/// The result is `src * shader's output OP dst * target`. The default replaces the target.
struct Blend {
  BlendFactor src = BlendFactor::one;
  BlendFactor dst = BlendFactor::zero;
  BlendOp op = BlendOp::add;

  bool operator==(const Blend&) const = default;
};

enum class WriteMask : std::uint8_t { none = 0, red = 1, green = 2, blue = 4, alpha = 8, all = 15 };

constexpr WriteMask operator|(WriteMask a, WriteMask b) {
  return static_cast<WriteMask>(static_cast<std::uint8_t>(a) | static_cast<std::uint8_t>(b));
}

/// Blending is on unless both equations are the default.
struct ColorTarget {
  Format format = Format::none;
  Blend color{};
  Blend alpha{};
  /// A target that the fragment shader has no output for is left as it is.
  WriteMask write_mask = WriteMask::all;
};

struct StencilFace {
  Compare compare = Compare::always;  ///< Passes where `reference COMPARE stored`.
  StencilOp fail = StencilOp::keep;
  StencilOp depth_fail = StencilOp::keep;
  StencilOp pass = StencilOp::keep;

  bool operator==(const StencilFace&) const = default;
};

/// Added to the depth of triangles.
struct DepthBias {
  float constant = 0;  ///< In the format's smallest steps.
  float slope = 0;
  float clamp = 0;  ///< Any but zero needs capability::depth_bias_clamp.
};

/// Testing or writing an aspect that the format lacks is an error.
struct DepthStencilState {
  Format format = Format::none;
  Compare compare = Compare::always;
  bool write = false;
  DepthBias bias{};
  StencilFace stencil_front{};
  StencilFace stencil_back{};
  std::uint8_t stencil_read_mask = 0xFF;
  std::uint8_t stencil_write_mask = 0xFF;
};

struct PrimitiveState {
  Topology topology = Topology::triangle_list;  ///< A mesh shader states its own.
  Cull cull = Cull::none;
  FrontFace front_face = FrontFace::ccw;
  /// In a strip, an index with all bits set starts a new one. Without it, do not use that index.
  bool restart = false;
  PolygonMode polygon_mode = PolygonMode::fill;
  /// Clamps depth in place of clipping to it. Needs capability::depth_clamp.
  bool depth_clamp = false;
};

struct MultisampleState {
  std::uint32_t samples = 1;
  std::uint32_t mask = 0xFFFFFFFF;
  bool alpha_to_coverage = false;  ///< It has no effect with one sample.
};

struct VertexAttribute {
  std::uint32_t location = 0;  ///< One that the shader does not take is ignored.
  VertexFormat format = VertexFormat::none;
  std::uint32_t offset = 0;  ///< A multiple of 4, or of the format's size if that is less.
};

struct VertexBufferLayout {
  /// A multiple of 4, up to 2048. Zero gives every vertex the same values.
  std::uint32_t stride = 0;
  std::vector<VertexAttribute> attributes{};
  bool per_instance = false;
};

}  // namespace halyard
