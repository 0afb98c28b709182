#pragma once

#include <vulkan/vulkan_core.h>

#include <array>

#include "backends/vulkan/formats.hpp"
#include "halyard/backend_graphics.h"

/// The pieces of a HalyardRenderState in Vulkan's terms, for pipelines and for commands alike.
/// Cull, FrontFace, PolygonMode, Compare, StencilOp, BlendOp and WriteMask have Vulkan's values.
namespace halyard::vulkan {

inline VkPrimitiveTopology topology_of(const HalyardRenderState& state) {
  static constexpr std::array kTopologies{
      VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
      VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
      VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  return kTopologies[state.topology];
}

inline VkStencilOpState stencil_of(const HalyardRenderState& state, std::size_t face) {
  const HalyardStencilFace& ops = state.stencil_ops[face];
  return {.failOp = static_cast<VkStencilOp>(ops.fail),
          .passOp = static_cast<VkStencilOp>(ops.pass),
          .depthFailOp = static_cast<VkStencilOp>(ops.depth_fail),
          .compareOp = static_cast<VkCompareOp>(ops.compare),
          .compareMask = state.stencil_masks[0],
          .writeMask = state.stencil_masks[1]};
}

inline std::uint32_t view_mask_of(std::uint32_t views) {
  return static_cast<std::uint32_t>((std::uint64_t{1} << views) - 1);
}

inline VkBool32 blends(const HalyardRenderState& state, std::uint32_t target) {
  return (state.blend_enable >> target) & 1U;
}

inline VkColorBlendEquationEXT equation_of(const HalyardRenderState& state, std::uint32_t target) {
  static constexpr std::array kFactors{VK_BLEND_FACTOR_ZERO,
                                       VK_BLEND_FACTOR_ONE,
                                       VK_BLEND_FACTOR_SRC_COLOR,
                                       VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
                                       VK_BLEND_FACTOR_SRC_ALPHA,
                                       VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                       VK_BLEND_FACTOR_DST_COLOR,
                                       VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
                                       VK_BLEND_FACTOR_DST_ALPHA,
                                       VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
                                       VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
                                       VK_BLEND_FACTOR_CONSTANT_COLOR,
                                       VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
                                       VK_BLEND_FACTOR_SRC1_COLOR,
                                       VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
                                       VK_BLEND_FACTOR_SRC1_ALPHA,
                                       VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA};
  const auto& [color, alpha] = state.blend_equations[target];
  return {kFactors[color.src], kFactors[color.dst], static_cast<VkBlendOp>(color.op),
          kFactors[alpha.src], kFactors[alpha.dst], static_cast<VkBlendOp>(alpha.op)};
}

inline VkVertexInputBindingDescription vertex_buffer_of(const HalyardVertexInput& input,
                                                        std::uint32_t index) {
  const HalyardVertexBuffer& buffer = input.buffers[index];
  return {index, buffer.stride,
          buffer.per_instance != 0 ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
}

inline VkVertexInputAttributeDescription attribute_of(const HalyardVertexInput& input,
                                                      std::uint32_t index) {
  const HalyardVertexAttribute& attribute = input.attributes[index];
  return {attribute.location, attribute.buffer,
          native_format(static_cast<VertexFormat>(attribute.format)), attribute.offset};
}

}  // namespace halyard::vulkan
