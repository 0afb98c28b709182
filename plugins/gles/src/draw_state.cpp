#include "draw_state.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <utility>

#include "sampler.hpp"

namespace halyard::gles {
namespace {

constexpr std::array<GLenum, 2> kFaces{GL_FRONT, GL_BACK};
constexpr std::array<GLenum, 8> kStencilOps{GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                            GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
constexpr std::array<GLenum, 5> kBlendOps{GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT,
                                          GL_MIN, GL_MAX};
// clang-format off
constexpr std::array<GLenum, 17> kBlendFactors{
    GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
    GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA,
    GL_SRC_ALPHA_SATURATE, GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR, GL_SRC1_COLOR_EXT,
    GL_ONE_MINUS_SRC1_COLOR_EXT, GL_SRC1_ALPHA_EXT, GL_ONE_MINUS_SRC1_ALPHA_EXT};
// clang-format on

void set_culling(Context& context, const DrawState& state) {
  context.gl.set(GL_CULL_FACE, state.pipeline.cull_mode != 0);
  if (state.pipeline.cull_mode != 0) context.gl.CullFace(kFaces[state.pipeline.cull_mode - 1]);
}

/// Y is flipped, and so is the winding.
void set_front_face(Context& context, const DrawState& state) {
  context.gl.FrontFace(state.pipeline.front_face == 0 ? GL_CW : GL_CCW);
}

template <GLenum Feature, std::uint8_t HalyardRenderState::* Flag>
void set_flag(Context& context, const DrawState& state) {
  context.gl.set(Feature, state.pipeline.*Flag != 0);
}

void set_depth_clamp(Context& context, const DrawState& state) {
  if (context.has_depth_clamp) context.gl.set(GL_DEPTH_CLAMP_EXT, state.pipeline.depth_clamp != 0);
}

void set_depth_write(Context& context, const DrawState& state) {
  context.gl.DepthMask(state.pipeline.depth_write);
}

void set_depth_compare(Context& context, const DrawState& state) {
  context.gl.DepthFunc(comparison(state.pipeline.depth_compare));
}

void set_depth_bias(Context& context, const DrawState& state) {
  const auto [constant, slope, clamp] = state.pipeline.depth_bias;
  if (context.gl.PolygonOffsetClamp) return context.gl.PolygonOffsetClamp(slope, constant, clamp);
  context.gl.PolygonOffset(slope, constant);
}

void set_sample_mask(Context& context, const DrawState& state) {
  const std::uint32_t mask = state.pipeline.sample_mask;
  context.gl.set(GL_SAMPLE_MASK, std::popcount(mask) < state.pipeline.samples);
  context.gl.SampleMaski(0, mask);
  // The mask is ignored where there is only one sample.
  context.gl.set(GL_RASTERIZER_DISCARD, mask == 0);
}

void set_stencil(Context& context, const DrawState& state) {
  const auto [read_mask, write_mask] = state.pipeline.stencil_masks;
  for (std::size_t face = 0; face < kFaces.size(); ++face) {
    const HalyardStencilFace& it = state.pipeline.stencil_ops[face];
    context.gl.StencilFuncSeparate(kFaces[face], comparison(it.compare),
                                   static_cast<GLint>(state.settings.stencil_reference), read_mask);
    context.gl.StencilOpSeparate(kFaces[face], kStencilOps[it.fail], kStencilOps[it.depth_fail],
                                 kStencilOps[it.pass]);
  }
  context.gl.StencilMask(write_mask);
}

// Without indexed calls the device lacks "independent-blend", and all targets are as the first.

void set_blend_enable(Context& context, const DrawState& state) {
  const Gl& gl = context.gl;
  if (!gl.Enablei) return gl.set(GL_BLEND, state.pipeline.blend_enable != 0);
  for (GLuint target = 0; target < state.pipeline.color_count; ++target) {
    ((state.pipeline.blend_enable >> target & 1) != 0 ? gl.Enablei : gl.Disablei)(GL_BLEND, target);
  }
}

void set_blend_equations(Context& context, const DrawState& state) {
  const Gl& gl = context.gl;
  for (GLuint target = 0; target < state.pipeline.color_count; ++target) {
    const auto& [color, alpha] = state.pipeline.blend_equations[target];
    const std::array factors{kBlendFactors[color.src], kBlendFactors[color.dst],
                             kBlendFactors[alpha.src], kBlendFactors[alpha.dst]};
    if (!gl.BlendFuncSeparatei) {
      gl.BlendEquationSeparate(kBlendOps[color.op], kBlendOps[alpha.op]);
      return gl.BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    }
    gl.BlendEquationSeparatei(target, kBlendOps[color.op], kBlendOps[alpha.op]);
    gl.BlendFuncSeparatei(target, factors[0], factors[1], factors[2], factors[3]);
  }
}

void set_write_masks(Context& context, const DrawState& state) {
  const Gl& gl = context.gl;
  for (GLuint target = 0; target < state.pipeline.color_count; ++target) {
    const auto has = [&](int bit) -> GLboolean {
      return state.pipeline.write_masks[target] >> bit & 1;
    };
    if (!gl.ColorMaski) return gl.ColorMask(has(0), has(1), has(2), has(3));
    gl.ColorMaski(target, has(0), has(1), has(2), has(3));
  }
}

/// Strides are given with the buffers.
void set_vertex_input(Context& context, const DrawState& state) {
  const Gl& gl = context.gl;
  const HalyardVertexInput& input = state.pipeline.vertex_input;
  std::uint32_t enabled = 0;
  for (std::uint32_t i = 0; i < input.attribute_count; ++i) {
    const HalyardVertexAttribute& it = input.attributes[i];
    const VertexFormatInfo& info = info_of(static_cast<VertexFormat>(it.format));
    const auto [type, normalised] = attribute_format(static_cast<VertexFormat>(it.format));
    if (info.numeric == Numeric::floating) {
      gl.VertexAttribFormat(it.location, info.components, type, normalised, it.offset);
    } else {
      gl.VertexAttribIFormat(it.location, info.components, type, it.offset);
    }
    gl.VertexAttribBinding(it.location, it.buffer);
    enabled |= 1U << it.location;
  }
  for (std::uint32_t i = 0; i < input.buffer_count; ++i) {
    gl.VertexBindingDivisor(i, input.buffers[i].per_instance);
  }
  std::uint32_t changed = enabled ^ std::exchange(context.enabled_attributes, enabled);
  for (; changed != 0; changed &= changed - 1) {
    const int location = std::countr_zero(changed);
    ((enabled >> location & 1) != 0 ? gl.EnableVertexAttribArray
                                    : gl.DisableVertexAttribArray)(location);
  }
}

void set_viewport(Context& context, const DrawState& state) {
  const Gl& gl = context.gl;
  const auto [x, y, width, height, least, greatest] = state.settings.viewport;
  gl.DepthRangef(least, greatest);
  if (gl.ViewportIndexedf) return gl.ViewportIndexedf(0, x, y, width, height);
  const auto whole = [](float pixels) { return static_cast<GLint>(std::lround(pixels)); };
  gl.Viewport(whole(x), whole(y), whole(x + width) - whole(x), whole(y + height) - whole(y));
}

void set_scissor(Context& context, const DrawState& state) {
  const auto [x, y, width, height] = std::bit_cast<std::array<GLint, 4>>(state.settings.scissor);
  context.gl.Scissor(x, y, width, height);
}

void set_blend_constant(Context& context, const DrawState& state) {
  const auto [red, green, blue, alpha] = state.settings.blend_constant;
  context.gl.BlendColor(red, green, blue, alpha);
}

/// Bytes of a DrawState.
struct Field {
  std::size_t offset = 0;
  std::size_t size = 0;
};

struct StatePart {
  void (*set)(Context&, const DrawState&);
  std::array<Field, 3> fields;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member
#define HALYARD_FIELD(member) \
  Field { offsetof(DrawState, member), sizeof(std::declval<DrawState>().member) }
#define HALYARD_FLAG(feature, flag)                                                \
  {                                                                                \
    set_flag<feature, &HalyardRenderState::flag>, { HALYARD_FIELD(pipeline.flag) } \
  }
// clang-format off
constexpr auto kStateParts = std::to_array<StatePart>({
    HALYARD_FLAG(GL_PRIMITIVE_RESTART_FIXED_INDEX, primitive_restart),
    HALYARD_FLAG(GL_SAMPLE_ALPHA_TO_COVERAGE, alpha_to_coverage),
    HALYARD_FLAG(GL_DEPTH_TEST, depth_test),
    HALYARD_FLAG(GL_POLYGON_OFFSET_FILL, depth_bias_enable),
    HALYARD_FLAG(GL_STENCIL_TEST, stencil_test),
    {set_culling,         {HALYARD_FIELD(pipeline.cull_mode)}},
    {set_front_face,      {HALYARD_FIELD(pipeline.front_face)}},
    {set_depth_clamp,     {HALYARD_FIELD(pipeline.depth_clamp)}},
    {set_depth_write,     {HALYARD_FIELD(pipeline.depth_write)}},
    {set_depth_compare,   {HALYARD_FIELD(pipeline.depth_compare)}},
    {set_depth_bias,      {HALYARD_FIELD(pipeline.depth_bias)}},
    {set_sample_mask,     {HALYARD_FIELD(pipeline.sample_mask)}},
    {set_stencil,         {HALYARD_FIELD(pipeline.stencil_ops), HALYARD_FIELD(pipeline.stencil_masks),
                           HALYARD_FIELD(settings.stencil_reference)}},
    {set_blend_enable,    {HALYARD_FIELD(pipeline.blend_enable)}},
    {set_blend_equations, {HALYARD_FIELD(pipeline.blend_equations)}},
    {set_write_masks,     {HALYARD_FIELD(pipeline.write_masks)}},
    {set_vertex_input,    {HALYARD_FIELD(pipeline.vertex_input)}},
    {set_viewport,        {HALYARD_FIELD(settings.viewport)}},
    {set_scissor,         {HALYARD_FIELD(settings.scissor)}},
    {set_blend_constant,  {HALYARD_FIELD(settings.blend_constant)}},
});
// clang-format on
#undef HALYARD_FIELD
#undef HALYARD_FLAG

}  // namespace

StateParts parts_between(const DrawState* from, const DrawState& to) {
  if (from == nullptr) return (1U << kStateParts.size()) - 1;
  StateParts parts = 0;
  for (std::size_t index = 0; index < kStateParts.size(); ++index) {
    for (const auto& [offset, size] : kStateParts[index].fields) {
      if (std::memcmp(reinterpret_cast<const std::byte*>(from) + offset,
                      reinterpret_cast<const std::byte*>(&to) + offset, size) != 0) {
        parts |= 1U << index;
      }
    }
  }
  return parts;
}

void set_state(Context& context, const DrawState& state, StateParts parts) {
  for (; parts != 0; parts &= parts - 1) kStateParts[std::countr_zero(parts)].set(context, state);
}

}  // namespace halyard::gles
