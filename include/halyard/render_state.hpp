#pragma once

#include <cstdint>
#include <vector>

#include "halyard/format.hpp"

/// The fixed-function state of a render pipeline, with WebGPU's names and meanings. Enumerator
/// values are stable.
namespace halyard {

inline constexpr std::uint32_t kMaxColorTargets = 8;
inline constexpr std::uint32_t kMaxVertexBuffers = 16;
inline constexpr std::uint32_t kMaxVertexAttributes = 32;

/// How vertices are assembled into primitives.
enum class Topology : std::uint8_t {
  triangle_list,
  triangle_strip,
  line_list,
  line_strip,
  point_list,  ///< The vertex shader must write the point size.
};

/// Which triangle faces are culled.
enum class Cull : std::uint8_t { none, front, back };

/// The winding order of a front-facing triangle, with Y up.
enum class FrontFace : std::uint8_t { ccw, cw };

/// How triangles are rasterised. `line` needs capability::wireframe.
enum class PolygonMode : std::uint8_t { fill, line };

/// The comparison function of a depth test, stencil test or comparison sampler.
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

/// How a stencil test updates the stored value.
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

/// A factor in a blend equation.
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
  /// This and the rest read the fragment shader's second source, and need
  /// capability::dual_source_blending. The pipeline must have only one colour target.
  src1,
  one_minus_src1,
  src1_alpha,
  one_minus_src1_alpha,
};

/// The operation in a blend equation. `min` and `max` ignore the factors.
enum class BlendOp : std::uint8_t { add, subtract, reverse_subtract, min, max };

/// A blend equation: `src * shader output OP dst * target`. The default overwrites the target.
struct Blend {
  BlendFactor src = BlendFactor::one;
  BlendFactor dst = BlendFactor::zero;
  BlendOp op = BlendOp::add;

  bool operator==(const Blend&) const = default;
};

/// Flags for the colour channels that a pipeline writes.
enum class WriteMask : std::uint8_t { none = 0, red = 1, green = 2, blue = 4, alpha = 8, all = 15 };

/// Combines write masks.
constexpr WriteMask operator|(WriteMask a, WriteMask b) {
  return static_cast<WriteMask>(static_cast<std::uint8_t>(a) | static_cast<std::uint8_t>(b));
}

/// The format and blend state of a colour attachment. Blending is off if both equations are
/// default.
struct ColorTarget {
  Format format = Format::none;  ///< Format::none matches a gap among a pass's attachments.
  Blend color{};
  Blend alpha{};
  /// A target for which the fragment shader has no output is left unchanged.
  WriteMask write_mask = WriteMask::all;
};

/// The stencil test for front or back faces.
struct StencilFace {
  Compare compare = Compare::always;  ///< Passes where `reference COMPARE stored`.
  StencilOp fail = StencilOp::keep;
  StencilOp depth_fail = StencilOp::keep;
  StencilOp pass = StencilOp::keep;

  bool operator==(const StencilFace&) const = default;
};

/// An offset that is added to the depth of triangles.
struct DepthBias {
  float constant = 0;  ///< In units of the format's smallest depth step.
  float slope = 0;
  float clamp = 0;  ///< A non-zero value needs capability::depth_bias_clamp.
};

/// Depth and stencil state. Testing or writing an aspect that the format lacks is an error.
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

/// Primitive assembly and rasterisation state.
struct PrimitiveState {
  Topology topology = Topology::triangle_list;  ///< A mesh shader declares its own.
  Cull cull = Cull::none;
  FrontFace front_face = FrontFace::ccw;
  /// Primitive restart: an all-ones index starts a new strip. If false, do not use that index.
  bool restart = false;
  PolygonMode polygon_mode = PolygonMode::fill;
  /// Clamps depth instead of clipping at the near and far planes. Needs capability::depth_clamp.
  bool depth_clamp = false;
};

/// Multisampling state.
struct MultisampleState {
  std::uint32_t samples = 1;
  std::uint32_t mask = 0xFFFFFFFF;
  bool alpha_to_coverage = false;  ///< Has no effect with one sample.
};

/// One attribute in a vertex buffer.
struct VertexAttribute {
  std::uint32_t location = 0;  ///< The attribute is ignored if the shader has no such input.
  VertexFormat format = VertexFormat::none;
  std::uint32_t offset = 0;  ///< A multiple of 4, or of the format's size if that is less.
};

/// The layout of one vertex buffer.
struct VertexBufferLayout {
  /// A multiple of 4, up to 2048. Zero gives every vertex the same values.
  std::uint32_t stride = 0;
  std::vector<VertexAttribute> attributes{};
  bool per_instance = false;
};

}  // namespace halyard
