#include "runtime/rules/state_rules.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "halyard/capability.hpp"
#include "plan/normal_state.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/linking.hpp"
#include "runtime/rules/texture_rules.hpp"

namespace halyard::detail {
namespace {

constexpr unsigned kAlphaChannel = std::to_underlying(WriteMask::alpha);

Result<> convert_primitive(const PrimitiveState& from, const EntryPoint* vertex,
                           HalyardRenderState& state) {
  HALYARD_TRY(check_known("topology", from.topology, Topology::point_list));
  HALYARD_TRY(check_known("cull", from.cull, Cull::back));
  HALYARD_TRY(check_known("front_face", from.front_face, FrontFace::cw));
  HALYARD_TRY(check_known("polygon_mode", from.polygon_mode, PolygonMode::line));
  if (from.topology == Topology::point_list && vertex != nullptr && !vertex->writes_point_size) {
    return fail(ErrorCode::binding_mismatch,
                {"it draws points, and ", Name{"vertex shader", vertex->name},
                 " does not write the point size"});
  }
  state.topology = std::to_underlying(from.topology);
  state.cull_mode = std::to_underlying(from.cull);
  state.front_face = std::to_underlying(from.front_face);
  state.primitive_restart = from.restart;
  state.polygon_mode = std::to_underlying(from.polygon_mode);
  state.depth_clamp = from.depth_clamp;
  return {};
}

Result<> convert_face(const StencilFace& from, HalyardStencilFace& face) {
  HALYARD_TRY(check_known("a stencil comparison", from.compare, Compare::always));
  for (const StencilOp op : {from.fail, from.depth_fail, from.pass}) {
    HALYARD_TRY(check_known("a stencil operation", op, StencilOp::decrement_wrap));
  }
  face = {std::to_underlying(from.compare), std::to_underlying(from.fail),
          std::to_underlying(from.depth_fail), std::to_underlying(from.pass)};
  return {};
}

Result<> convert_depth_stencil(const DepthStencilState& from, std::uint32_t samples,
                               const DeviceInfo& device, HalyardRenderState& state) {
  const FormatInfo& format = info_of(from.format);
  if (format.channels != 0) {
    return fail(ErrorCode::invalid_argument, {format.name, " is a colour format"});
  }
  if (from.format != Format::none) {
    HALYARD_TRY(check_support(from.format, TextureUsage::target, samples, device));
  }
  HALYARD_TRY(check_known("the depth comparison", from.compare, Compare::always));
  const bool uses_depth = from.compare != Compare::always || from.write;
  const bool uses_stencil =
      from.stencil_front != StencilFace{} || from.stencil_back != StencilFace{};
  if ((uses_depth && !format.depth) || (uses_stencil && !format.stencil)) {
    return fail(ErrorCode::invalid_argument,
                {"it tests or writes ", uses_depth && !format.depth ? "depth" : "stencil",
                 ", which the format ", format.name, " lacks"});
  }
  const std::array bias{from.bias.constant, from.bias.slope, from.bias.clamp};
  if (!std::ranges::all_of(bias, [](float value) { return std::isfinite(value); })) {
    return fail(ErrorCode::invalid_argument, {"its depth bias is not finite"});
  }
  std::ranges::copy(bias, state.depth_bias);
  state.depth_stencil_format = std::to_underlying(from.format);
  state.depth_compare = std::to_underlying(from.compare);
  state.depth_write = from.write;
  state.stencil_masks[0] = from.stencil_read_mask;
  state.stencil_masks[1] = from.stencil_write_mask;
  HALYARD_TRY(convert_face(from.stencil_front, state.stencil_ops[0]));
  return convert_face(from.stencil_back, state.stencil_ops[1]);
}

Result<> convert_blend(const Blend& from, HalyardBlend& blend) {
  HALYARD_TRY(check_known("a blend factor", std::max(from.src, from.dst),
                          BlendFactor::one_minus_src1_alpha));
  HALYARD_TRY(check_known("a blend operation", from.op, BlendOp::max));
  blend = {std::to_underlying(from.src), std::to_underlying(from.dst), std::to_underlying(from.op)};
  return {};
}

/// The channels of one target that the shader's first or second source has, as in WriteMask.
Result<unsigned> channels_written(const EntryPoint* fragment, std::uint32_t target,
                                  const FormatInfo& format, bool second_source = false) {
  unsigned channels = 0;
  if (fragment == nullptr) return channels;
  for (const Varying& output : fragment->outputs) {
    if (output.location != target || output.second_source != second_source) continue;
    if (numeric_of(output.type) != format.numeric) {
      return fail(ErrorCode::binding_mismatch,
                  {format.name, " takes ", noun_for(format.numeric), ", and the shader's ",
                   Name{"output", output.name}, " gives ", noun_for(numeric_of(output.type))});
    }
    channels |= ((1U << output.components) - 1) << output.first_component;
  }
  return channels;
}

bool reads_source_alpha(const Blend& blend) {
  return blend.op < BlendOp::min && std::ranges::any_of(
                                        std::array{blend.src, blend.dst},
                                        [](BlendFactor factor) {
                                          return factor == BlendFactor::src_alpha ||
                                                 factor == BlendFactor::one_minus_src_alpha ||
                                                 factor == BlendFactor::src_alpha_saturated ||
                                                 factor >= BlendFactor::src1_alpha;
                                        });
}

bool reads_second_source(const ColorTarget& it) {
  return std::max({it.color.src, it.color.dst, it.alpha.src, it.alpha.dst}) >= BlendFactor::src1;
}

Result<> convert_target(const RenderPipelineDesc& desc, std::uint32_t index,
                        const EntryPoint* fragment, const DeviceInfo& device,
                        HalyardRenderState& state) {
  const ColorTarget& target = desc.targets[index];
  const FormatInfo& format = info_of(target.format);
  if (format.channels == 0) {
    return fail(ErrorCode::invalid_argument, {format.name, " is not a colour format"});
  }
  HALYARD_TRY(check_support(target.format, TextureUsage::target, desc.multisample.samples, device));
  HALYARD_TRY(check_known("its write mask", target.write_mask, WriteMask::all));
  HALYARD_TRY(convert_blend(target.color, state.blend_equations[index].color));
  HALYARD_TRY(convert_blend(target.alpha, state.blend_equations[index].alpha));
  if ((target.color != Blend{} || target.alpha != Blend{}) &&
      !device.support(target.format).blendable) {
    return fail(ErrorCode::unsupported, {"the device cannot blend ", format.name});
  }

  const auto written = channels_written(fragment, index, format);
  HALYARD_TRY(written);
  if (reads_second_source(target)) {
    HALYARD_TRY(check_has(device, capability::dual_source_blending, "a src1 blend factor"));
    const auto second = channels_written(fragment, index, format, true);
    HALYARD_TRY(second);
    if (*second == 0 || *second != *written) {
      return fail(
          ErrorCode::binding_mismatch,
          {"it blends by a second source, and the shader has none with the channels of its first"});
    }
  }
  if (*written != 0 && (*written & kAlphaChannel) == 0 && reads_source_alpha(target.color)) {
    return fail(ErrorCode::binding_mismatch, {"it blends by alpha, and the shader writes none"});
  }
  const unsigned absent = ~0U << format.channels;
  state.color_formats[index] = std::to_underlying(target.format);
  state.write_masks[index] = static_cast<std::uint8_t>(
      *written == 0 ? 0 : std::to_underlying(target.write_mask) & (*written | absent));
  return {};
}

Result<> convert_targets(const RenderPipelineDesc& desc, const EntryPoint* fragment,
                         const DeviceInfo& device, HalyardRenderState& state) {
  HALYARD_TRY(check_limit("its number of colour targets", desc.targets.size(), "max_color_targets",
                          device.limits.max_color_targets));
  for (std::uint32_t index = 0; index < desc.targets.size(); ++index) {
    if (desc.targets[index].format == Format::none) continue;
    const Result<> converted = convert_target(desc, index, fragment, device, state);
    if (!converted) return fail({"colour target ", index}, converted.error());
    // Gaps take the state of the next target, so that they need no independent blending.
    for (std::uint32_t gap = state.color_count; gap < index; ++gap) {
      HALYARD_TRY(check_has(device, capability::target_gaps, "a gap among its colour targets"));
      state.blend_equations[gap] = state.blend_equations[index];
      state.write_masks[gap] = state.write_masks[index];
    }
    state.color_count = static_cast<std::uint8_t>(index + 1);
  }
  if (state.color_count < 2 || !reads_second_source(desc.targets[0])) return {};
  return fail(ErrorCode::invalid_argument,
              {"it blends by a second source, and so can have only one colour target"});
}

Result<> convert_multisample(const RenderPipelineDesc& desc, const EntryPoint* fragment,
                             HalyardRenderState& state) {
  const MultisampleState& from = desc.multisample;
  const auto is_alpha = [](const Varying& it) {
    return it.location == 0 && !it.second_source && it.first_component + it.components == 4 &&
           numeric_of(it.type) == Numeric::floating;
  };
  if (from.alpha_to_coverage && from.samples > 1 &&
      (fragment == nullptr || std::ranges::none_of(fragment->outputs, is_alpha))) {
    return fail(ErrorCode::binding_mismatch,
                {"alpha_to_coverage needs a fragment shader that writes alpha at location 0"});
  }
  state.samples = static_cast<std::uint8_t>(from.samples);
  state.sample_mask = from.mask;
  state.alpha_to_coverage = from.alpha_to_coverage;
  return {};
}

/// Only what still has an effect after normalising needs a capability.
Result<> check_capabilities(const HalyardRenderState& state, const DeviceInfo& device) {
  bool targets_differ = false;
  for (std::uint32_t index = 1; index < state.color_count; ++index) {
    targets_differ |= state.write_masks[index] != state.write_masks[0] ||
                      std::memcmp(&state.blend_equations[index], &state.blend_equations[0],
                                  sizeof(HalyardBlendEquation)) != 0;
  }
  for (const auto& [needed, capability, what] :
       {std::tuple(state.polygon_mode != 0, capability::wireframe, "its polygon_mode"),
        std::tuple(state.depth_clamp != 0, capability::depth_clamp, "depth_clamp"),
        std::tuple(state.depth_bias[2] != 0, capability::depth_bias_clamp, "clamping depth bias"),
        std::tuple(targets_differ, capability::independent_blend,
                   "blending or masking targets differently")}) {
    if (needed) HALYARD_TRY(check_has(device, capability, what));
  }
  return {};
}

}  // namespace

Result<> convert_state(const RenderPipelineDesc& desc, const EntryPoint* vertex,
                       const EntryPoint* fragment, const DeviceInfo& device,
                       HalyardRenderState& state) {
  HALYARD_TRY(convert_targets(desc, fragment, device, state));
  if (state.color_count == 0 && desc.depth_stencil.format == Format::none) {
    return fail(ErrorCode::invalid_argument,
                {"it has no colour target and no depth-stencil format"});
  }
  HALYARD_TRY(convert_primitive(desc.primitive, vertex, state));
  const Result<> converted =
      convert_depth_stencil(desc.depth_stencil, desc.multisample.samples, device, state);
  if (!converted) return fail({"its depth_stencil"}, converted.error());
  HALYARD_TRY(convert_multisample(desc, fragment, state));
  HALYARD_TRY(check_layers(1, desc.views, device));
  if (desc.views != 0 && vertex == nullptr) {
    return fail(ErrorCode::unsupported, {"a mesh shader cannot draw to views"});
  }
  state.views = desc.views;

  const bool independent = state.color_count < 2 || device.has(capability::independent_blend);
  plan::normalise(state, vertex == nullptr, independent);
  return check_capabilities(state, device);
}

}  // namespace halyard::detail
