#include <deque>
#include <vector>

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/dynamic_state.hpp"
#include "backends/vulkan/kernel.hpp"
#include "backends/vulkan/layout.hpp"
#include "backends/vulkan/render_state.hpp"
#include "backends/vulkan/shader_stage.hpp"

namespace halyard::vulkan {
namespace {

/// Vulkan's commands for these take at least one target.
constexpr std::uint32_t kOfColorTargets =
    HALYARD_STATE_BLEND_ENABLE | HALYARD_STATE_BLEND_EQUATION | HALYARD_STATE_WRITE_MASK;

/// The arrays that a pipeline's create info points to.
struct StateArrays {
  StateArrays(const Formats& formats, const HalyardRenderState& state) {
    for (std::uint32_t index = 0; index < state.vertex_input.buffer_count; ++index) {
      buffers.push_back(vertex_buffer_of(state.vertex_input, index));
    }
    for (std::uint32_t index = 0; index < state.vertex_input.attribute_count; ++index) {
      attributes.push_back(attribute_of(state.vertex_input, index));
    }
    for (std::uint32_t index = 0; index < state.color_count; ++index) {
      const VkColorBlendEquationEXT is = equation_of(state, index);
      targets.push_back({blends(state, index), is.srcColorBlendFactor, is.dstColorBlendFactor,
                         is.colorBlendOp, is.srcAlphaBlendFactor, is.dstAlphaBlendFactor,
                         is.alphaBlendOp, state.write_masks[index]});
      color_formats.push_back(formats.native(static_cast<Format>(state.color_formats[index])));
    }
  }

  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkPipelineColorBlendAttachmentState> targets;
  std::vector<VkFormat> color_formats;
};

VkPipelineRenderingCreateInfo rendering_of(const Formats& formats, const HalyardRenderState& state,
                                           const StateArrays& arrays) {
  const auto format = static_cast<Format>(state.depth_stencil_format);
  const VkFormat native = formats.native(format);
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
          .viewMask = view_mask_of(state.views),
          .colorAttachmentCount = count(arrays.color_formats),
          .pColorAttachmentFormats = arrays.color_formats.data(),
          .depthAttachmentFormat = info_of(format).depth ? native : VK_FORMAT_UNDEFINED,
          .stencilAttachmentFormat = info_of(format).stencil ? native : VK_FORMAT_UNDEFINED};
}

VkPipelineRasterizationStateCreateInfo rasterization_of(const HalyardRenderState& state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .depthClampEnable = state.depth_clamp,
          .polygonMode = static_cast<VkPolygonMode>(state.polygon_mode),
          .cullMode = state.cull_mode,
          .frontFace = static_cast<VkFrontFace>(state.front_face),
          .depthBiasEnable = state.depth_bias_enable,
          .depthBiasConstantFactor = state.depth_bias[0],
          .depthBiasClamp = state.depth_bias[2],
          .depthBiasSlopeFactor = state.depth_bias[1],
          .lineWidth = 1};
}

VkPipelineMultisampleStateCreateInfo multisample_of(const HalyardRenderState& state) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
          .rasterizationSamples = static_cast<VkSampleCountFlagBits>(state.samples),
          .pSampleMask = &state.sample_mask,
          .alphaToCoverageEnable = state.alpha_to_coverage};
}

VkPipelineDepthStencilStateCreateInfo depth_stencil_of(const HalyardRenderState& state,
                                                       std::uint32_t dynamic) {
  // Vulkan ignores the switch where it is dynamic. SwiftShader drops the operations and masks
  // unless it is on.
  const bool may_test_stencil =
      state.stencil_test != 0 || ((dynamic & HALYARD_STATE_STENCIL_TEST) != 0 &&
                                  info_of(static_cast<Format>(state.depth_stencil_format)).stencil);
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = state.depth_test,
          .depthWriteEnable = state.depth_write,
          .depthCompareOp = static_cast<VkCompareOp>(state.depth_compare),
          .stencilTestEnable = may_test_stencil,
          .front = stencil_of(state, 0),
          .back = stencil_of(state, 1)};
}

}  // namespace

/// With a mesh shader, Vulkan ignores the vertex input and its assembly.
Kernel::Kernel(const Device& device, const HalyardRenderPipelineDesc& desc)
    : layout_(from_abi(desc.layout).handle()),
      stages_(from_abi(desc.layout).stages()),
      dynamic_(desc.state->color_count > 0 ? desc.dynamic : desc.dynamic & ~kOfColorTargets) {
  std::deque<ShaderStage> shaders;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const HalyardShader& shader : abi::Items<HalyardShader>(desc.shaders)) {
    stages.push_back(
        shaders.emplace_back(shader.stage, shader.module, shader.symbol, shader.constants).info());
  }

  const HalyardRenderState& state = *desc.state;
  const StateArrays arrays(device.adapter.formats, state);
  const VkPipelineRenderingCreateInfo rendering =
      rendering_of(device.adapter.formats, state, arrays);
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = count(arrays.buffers),
      .pVertexBindingDescriptions = arrays.buffers.data(),
      .vertexAttributeDescriptionCount = count(arrays.attributes),
      .pVertexAttributeDescriptions = arrays.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = topology_of(state),
      .primitiveRestartEnable = state.primitive_restart};
  const VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  VkPipelineRasterizationStateCreateInfo rasterization = rasterization_of(state);
  // WebGPU always clamps depth to the viewport's range, even where it clips. Core Vulkan does one
  // or the other.
  const VkPipelineRasterizationDepthClipStateCreateInfoEXT clipping{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT,
      .depthClipEnable = state.depth_clamp == 0};
  if (device.features.depth_clip.depthClipEnable != VK_FALSE) {
    rasterization.depthClampEnable = VK_TRUE;
    rasterization.pNext = &clipping;
  }
  const VkPipelineMultisampleStateCreateInfo multisample = multisample_of(state);
  const VkPipelineDepthStencilStateCreateInfo depth_stencil = depth_stencil_of(state, dynamic_);
  const VkPipelineColorBlendStateCreateInfo blending{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = count(arrays.targets),
      .pAttachments = arrays.targets.data()};
  const std::vector<VkDynamicState> states = dynamic_states(dynamic_);
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = count(states),
      .pDynamicStates = states.data()};

  VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                    .pNext = &rendering,
                                    .stageCount = count(stages),
                                    .pStages = stages.data(),
                                    .pVertexInputState = &input,
                                    .pInputAssemblyState = &assembly,
                                    .pViewportState = &viewports,
                                    .pRasterizationState = &rasterization,
                                    .pMultisampleState = &multisample,
                                    .pDepthStencilState = &depth_stencil,
                                    .pColorBlendState = &blending,
                                    .pDynamicState = &dynamic,
                                    .layout = layout_};
  VkPipelineCache cache = prepare(device, desc.keep_statistics != 0, info.flags);
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(device.vk.CreateGraphicsPipelines(device.handle.get(), cache, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  adopt(device, pipeline, desc.label);
}

}  // namespace halyard::vulkan
