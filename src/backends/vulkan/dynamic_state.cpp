#include "backends/vulkan/dynamic_state.hpp"

#include <array>
#include <bit>
#include <optional>

#include "backends/vulkan/render_state.hpp"

namespace halyard::vulkan {
namespace {

using Calls = DeviceFunctions;
using State = HalyardRenderState;

template <class Function, class... Values>
void update(const Encoder& encoder, Function function, Values... values) {
  function(encoder.commands, values...);
  ++encoder.counters.state_updates;
}

/// For a piece that is one number, with the same value in Vulkan.
template <auto Function, auto Member, class Value = std::uint32_t>
void set_number(const Encoder& encoder, const State& state) {
  update(encoder, encoder.vk.*Function, static_cast<Value>(state.*Member));
}

VkColorComponentFlags write_mask_of(const State& state, std::uint32_t target) {
  return state.write_masks[target];
}

template <auto Function, auto ValueOf>
void set_each_target(const Encoder& encoder, const State& state) {
  std::array<decltype(ValueOf(state, 0)), HALYARD_MAX_COLOR_TARGETS> values;
  const std::uint32_t targets = state.color_count;
  for (std::uint32_t index = 0; index < targets; ++index) values[index] = ValueOf(state, index);
  update(encoder, encoder.vk.*Function, 0U, targets, values.data());
}

void set_topology(const Encoder& encoder, const State& state) {
  update(encoder, encoder.vk.CmdSetPrimitiveTopology, topology_of(state));
}

void set_depth_clip(const Encoder& encoder, const State& state) {
  update(encoder, encoder.vk.CmdSetDepthClipEnable, state.depth_clamp == 0 ? VK_TRUE : VK_FALSE);
}

void set_depth_bias(const Encoder& encoder, const State& state) {
  const auto [constant, slope, clamp] = state.depth_bias;
  update(encoder, encoder.vk.CmdSetDepthBias, constant, clamp, slope);
}

void set_sample_mask(const Encoder& encoder, const State& state) {
  update(encoder, encoder.vk.CmdSetSampleMask, static_cast<VkSampleCountFlagBits>(state.samples),
         &state.sample_mask);
}

void set_stencil_ops(const Encoder& encoder, const State& state) {
  const auto set = [&](VkStencilFaceFlags faces, std::size_t face) {
    const VkStencilOpState ops = stencil_of(state, face);
    update(encoder, encoder.vk.CmdSetStencilOp, faces, ops.failOp, ops.passOp, ops.depthFailOp,
           ops.compareOp);
  };
  const auto& [front, back] = state.stencil_ops;
  if (std::bit_cast<std::uint32_t>(front) == std::bit_cast<std::uint32_t>(back)) {
    set(VK_STENCIL_FACE_FRONT_AND_BACK, 0);
  } else {
    set(VK_STENCIL_FACE_FRONT_BIT, 0);
    set(VK_STENCIL_FACE_BACK_BIT, 1);
  }
}

void set_stencil_masks(const Encoder& encoder, const State& state) {
  const auto [read, write] = state.stencil_masks;
  update(encoder, encoder.vk.CmdSetStencilCompareMask, VK_STENCIL_FACE_FRONT_AND_BACK, read);
  update(encoder, encoder.vk.CmdSetStencilWriteMask, VK_STENCIL_FACE_FRONT_AND_BACK, write);
}

void set_vertex_input(const Encoder& encoder, const State& state) {
  const HalyardVertexInput& input = state.vertex_input;
  std::array<VkVertexInputBindingDescription2EXT, HALYARD_MAX_VERTEX_BUFFERS> buffers;
  for (std::uint32_t index = 0; index < input.buffer_count; ++index) {
    const auto [binding, stride, rate] = vertex_buffer_of(input, index);
    buffers[index] = {.sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
                      .binding = binding,
                      .stride = stride,
                      .inputRate = rate,
                      .divisor = 1};
  }
  std::array<VkVertexInputAttributeDescription2EXT, HALYARD_MAX_VERTEX_ATTRIBUTES> attributes;
  for (std::uint32_t index = 0; index < input.attribute_count; ++index) {
    const auto [location, binding, format, offset] = attribute_of(input, index);
    attributes[index] = {.sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT,
                         .location = location,
                         .binding = binding,
                         .format = format,
                         .offset = offset};
  }
  update(encoder, encoder.vk.CmdSetVertexInput, input.buffer_count, buffers.data(),
         input.attribute_count, attributes.data());
}

struct DynamicPiece {
  std::uint32_t bit;
  VkDynamicState state;
  void (*set)(const Encoder&, const State&);
  std::optional<VkDynamicState> second_state{};
};

// clang-format off
constexpr auto kDynamicPieces = std::to_array<DynamicPiece>({
    {HALYARD_STATE_CULL_MODE,         VK_DYNAMIC_STATE_CULL_MODE,                    set_number<&Calls::CmdSetCullMode, &State::cull_mode>},
    {HALYARD_STATE_FRONT_FACE,        VK_DYNAMIC_STATE_FRONT_FACE,                   set_number<&Calls::CmdSetFrontFace, &State::front_face, VkFrontFace>},
    {HALYARD_STATE_TOPOLOGY,          VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,           set_topology},
    {HALYARD_STATE_PRIMITIVE_RESTART, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE,     set_number<&Calls::CmdSetPrimitiveRestartEnable, &State::primitive_restart>},
    {HALYARD_STATE_POLYGON_MODE,      VK_DYNAMIC_STATE_POLYGON_MODE_EXT,             set_number<&Calls::CmdSetPolygonMode, &State::polygon_mode, VkPolygonMode>},
    {HALYARD_STATE_DEPTH_CLAMP,       VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT,        set_depth_clip},
    {HALYARD_STATE_ALPHA_TO_COVERAGE, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, set_number<&Calls::CmdSetAlphaToCoverageEnable, &State::alpha_to_coverage>},
    {HALYARD_STATE_DEPTH_TEST,        VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,            set_number<&Calls::CmdSetDepthTestEnable, &State::depth_test>},
    {HALYARD_STATE_DEPTH_WRITE,       VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,           set_number<&Calls::CmdSetDepthWriteEnable, &State::depth_write>},
    {HALYARD_STATE_DEPTH_COMPARE,     VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,             set_number<&Calls::CmdSetDepthCompareOp, &State::depth_compare, VkCompareOp>},
    {HALYARD_STATE_DEPTH_BIAS_ENABLE, VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,            set_number<&Calls::CmdSetDepthBiasEnable, &State::depth_bias_enable>},
    {HALYARD_STATE_STENCIL_TEST,      VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,          set_number<&Calls::CmdSetStencilTestEnable, &State::stencil_test>},
    {HALYARD_STATE_BLEND_ENABLE,      VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,       set_each_target<&Calls::CmdSetColorBlendEnable, blends>},
    {HALYARD_STATE_DEPTH_BIAS,        VK_DYNAMIC_STATE_DEPTH_BIAS,                   set_depth_bias},
    {HALYARD_STATE_SAMPLE_MASK,       VK_DYNAMIC_STATE_SAMPLE_MASK_EXT,              set_sample_mask},
    {HALYARD_STATE_STENCIL_OPS,       VK_DYNAMIC_STATE_STENCIL_OP,                   set_stencil_ops},
    {HALYARD_STATE_STENCIL_MASKS,     VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,         set_stencil_masks, VK_DYNAMIC_STATE_STENCIL_WRITE_MASK},
    {HALYARD_STATE_BLEND_EQUATION,    VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT,     set_each_target<&Calls::CmdSetColorBlendEquation, equation_of>},
    {HALYARD_STATE_WRITE_MASK,        VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT,         set_each_target<&Calls::CmdSetColorWriteMask, write_mask_of>},
    {HALYARD_STATE_VERTEX_INPUT,      VK_DYNAMIC_STATE_VERTEX_INPUT_EXT,             set_vertex_input},
});
// clang-format on

static_assert(
    [] {
      std::uint32_t next = 0;
      for (const DynamicPiece& piece : kDynamicPieces) {
        if (piece.bit != 1U << next++) return false;
      }
      return true;
    }(),
    "a piece is found by its bit's position");

}  // namespace

std::vector<VkDynamicState> dynamic_states(std::uint32_t pieces) {
  std::vector states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                     VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_BLEND_CONSTANTS};
  for (const DynamicPiece& piece : kDynamicPieces) {
    if ((pieces & piece.bit) == 0) continue;
    states.push_back(piece.state);
    if (piece.second_state) states.push_back(*piece.second_state);
  }
  return states;
}

void set_state(const Encoder& encoder, const HalyardRenderState& state, std::uint32_t pieces) {
  for (; pieces != 0; pieces &= pieces - 1) {
    kDynamicPieces[std::countr_zero(pieces)].set(encoder, state);
  }
}

void set_settings(const Encoder& encoder, const HalyardDrawSettings& settings,
                  std::uint32_t changes) {
  if ((changes & HALYARD_CHANGES_VIEWPORT) != 0) {
    // Vulkan's clip space has Y down, and a negative height turns it over.
    const auto [x, y, width, height, min_depth, max_depth] = settings.viewport;
    const VkViewport viewport{x, y + height, width, -height, min_depth, max_depth};
    update(encoder, encoder.vk.CmdSetViewport, 0U, 1U, &viewport);
  }
  if ((changes & HALYARD_CHANGES_SCISSOR) != 0) {
    const auto [x, y, width, height] = settings.scissor;
    const VkRect2D scissor{{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)},
                           {width, height}};
    update(encoder, encoder.vk.CmdSetScissor, 0U, 1U, &scissor);
  }
  if ((changes & HALYARD_CHANGES_STENCIL_REFERENCE) != 0) {
    update(encoder, encoder.vk.CmdSetStencilReference, VK_STENCIL_FACE_FRONT_AND_BACK,
           settings.stencil_reference);
  }
  if ((changes & HALYARD_CHANGES_BLEND_CONSTANT) != 0) {
    update(encoder, encoder.vk.CmdSetBlendConstants, settings.blend_constant);
  }
}

}  // namespace halyard::vulkan
