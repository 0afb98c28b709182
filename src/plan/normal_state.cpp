#include "plan/normal_state.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "halyard/render_state.hpp"

namespace halyard::plan {
namespace {

constexpr auto kAlways = std::to_underlying(Compare::always);
constexpr auto kNever = std::to_underlying(Compare::never);
constexpr auto kKeep = std::to_underlying(StencilOp::keep);
constexpr auto kOne = std::to_underlying(BlendFactor::one);
constexpr HalyardBlend kReplace{kOne, std::to_underlying(BlendFactor::zero),
                                std::to_underlying(BlendOp::add)};

bool has_no_faces(const HalyardRenderState& state) {
  return state.topology > std::to_underlying(Topology::triangle_strip);
}

void normalise_primitives(HalyardRenderState& state, bool mesh) {
  if (mesh) state.topology = std::to_underlying(Topology::triangle_list);
  const auto topology = static_cast<Topology>(state.topology);
  if (topology != Topology::triangle_strip && topology != Topology::line_strip) {
    state.primitive_restart = 0;
  }
  if (has_no_faces(state)) state.cull_mode = state.front_face = state.polygon_mode = 0;
  if (state.samples == 1) state.alpha_to_coverage = 0;
  if (state.samples < 32) state.sample_mask &= (1U << state.samples) - 1;
}

void normalise_depth(HalyardRenderState& state) {
  if (state.depth_compare == kNever) state.depth_write = 0;
  state.depth_test = state.depth_compare != kAlways || state.depth_write != 0;
  state.depth_bias_enable = info_of(static_cast<Format>(state.depth_stencil_format)).depth &&
                            !has_no_faces(state) &&
                            (state.depth_bias[0] != 0 || state.depth_bias[1] != 0);
  for (float& value : state.depth_bias) {
    if (state.depth_bias_enable == 0 || value == 0) value = 0;  // Of -0 too.
  }
}

void normalise_stencil(HalyardRenderState& state, bool mesh) {
  auto& [front, back] = state.stencil_ops;
  auto& [read_mask, write_mask] = state.stencil_masks;
  const auto cull = mesh ? Cull::none : static_cast<Cull>(state.cull_mode);
  // A face that is never drawn follows the other, as one call sets two that are alike.
  if (cull == Cull::front) front = back;
  if (cull == Cull::back || has_no_faces(state)) back = front;

  bool reads = false;
  bool writes = false;
  for (HalyardStencilFace& face : state.stencil_ops) {
    if (write_mask == 0 || face.compare == kAlways) face.fail = kKeep;
    if (write_mask == 0 || face.compare == kNever) face.depth_fail = face.pass = kKeep;
    if (state.depth_compare == kAlways) face.depth_fail = kKeep;
    reads |= face.compare != kAlways && face.compare != kNever;
    writes |= face.fail != kKeep || face.depth_fail != kKeep || face.pass != kKeep;
  }
  if (!reads) read_mask = 0xFF;
  if (!writes) write_mask = 0;
  state.stencil_test = writes || front.compare != kAlways || back.compare != kAlways;
}

/// Says whether it does anything but replace.
bool normalise_equation(HalyardBlend& blend, bool written) {
  if (!written) blend = kReplace;
  if (blend.op >= std::to_underlying(BlendOp::min)) blend.src = blend.dst = kOne;
  return std::memcmp(&blend, &kReplace, sizeof(blend)) != 0;
}

void normalise_targets(HalyardRenderState& state, bool independent_blend) {
  constexpr unsigned kColour = 7;
  constexpr unsigned kAlpha = 8;
  state.blend_enable = 0;
  for (unsigned target = 0; target < state.color_count; ++target) {
    const FormatInfo& format = info_of(static_cast<Format>(state.color_formats[target]));
    const unsigned present = independent_blend ? (1U << format.channels) - 1 : kColour | kAlpha;
    const unsigned written = state.write_masks[target] & present;
    // Channels that the format lacks count as written, as GPUs are fastest with a full mask.
    state.write_masks[target] =
        static_cast<std::uint8_t>(written == 0 ? 0 : written | ((kColour | kAlpha) & ~present));

    auto& [color, alpha] = state.blend_equations[target];
    const bool blends_color = normalise_equation(color, (written & kColour) != 0);
    const bool blends_alpha = normalise_equation(alpha, (written & kAlpha) != 0);
    if (blends_color || blends_alpha) state.blend_enable |= static_cast<std::uint8_t>(1U << target);
  }
}

}  // namespace

void normalise(HalyardRenderState& state, bool mesh, bool independent_blend) {
  normalise_primitives(state, mesh);
  normalise_depth(state);
  normalise_stencil(state, mesh);
  normalise_targets(state, independent_blend);
}

}  // namespace halyard::plan
