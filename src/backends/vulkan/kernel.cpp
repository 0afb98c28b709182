#include "backends/vulkan/kernel.hpp"

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/layout.hpp"
#include "backends/vulkan/shader_stage.hpp"

namespace halyard::vulkan {

Module::Module(const Device& device, const HalyardModuleDesc& desc)
    : handle_(static_cast<VkShaderModule>(desc.native)) {
  if (handle_ != VK_NULL_HANDLE) return;
  constexpr std::uint32_t kMagic = 0x07230203;
  constexpr std::uint64_t kHeaderSize = 20;
  const auto* words = static_cast<const std::uint32_t*>(desc.code);
  if (desc.code_size < kHeaderSize || desc.code_size % 4 != 0 || words[0] != kMagic) {
    throw Failure(HALYARD_INVALID_SHADER, "its code is not SPIR-V in the host's byte order");
  }
  owner_ = create(device.handle.get(), device.vk.CreateShaderModule, device.vk.DestroyShaderModule,
                  VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = desc.code_size,
                                           .pCode = words},
                  "vkCreateShaderModule");
  handle_ = owner_.get();
}

Kernel::Kernel(const Device& device, const HalyardKernelDesc& desc)
    : layout_(from_abi(desc.layout).handle()), stages_(from_abi(desc.layout).stages()) {
  const ShaderStage shader(HALYARD_STAGE_COMPUTE, desc.module, desc.symbol, desc.constants);
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = shader.info(),
                                   .layout = layout_};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = desc.subgroup_size};
  if (desc.subgroup_size != 0) info.stage.pNext = &subgroups;
  if (desc.full_subgroups != 0 && device.features.size_control.computeFullSubgroups != VK_FALSE) {
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }

  VkPipelineCache cache = prepare(device, desc.keep_statistics != 0, info.flags);
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(device.vk.CreateComputePipelines(device.handle.get(), cache, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  adopt(device, pipeline, desc.label);
}

VkPipelineCache Kernel::prepare(const Device& device, bool keep_statistics,
                                VkPipelineCreateFlags& flags) {
  if (!keep_statistics) return device.cache.get();
  flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  return VK_NULL_HANDLE;
}

void Kernel::adopt(const Device& device, VkPipeline pipeline, const char* label) {
  pipeline_ = {pipeline, {device.vk.DestroyPipeline, device.handle.get()}};
  device.set_label(VK_OBJECT_TYPE_PIPELINE, pipeline, label);
}

}  // namespace halyard::vulkan
