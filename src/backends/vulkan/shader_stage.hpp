#pragma once

#include <vulkan/vulkan_core.h>

#include <vector>

#include "halyard/backend_array.hpp"

namespace halyard::vulkan {

/// For HALYARD_STAGE_*.
VkShaderStageFlags shader_stages(std::uint32_t stages);

/// One stage of a pipeline that is being made. It holds what its `info` points to.
class ShaderStage {
 public:
  ShaderStage(std::uint32_t stage, HalyardModule* module, const char* symbol,
              abi::Items<HalyardConstant> constants);
  ShaderStage(const ShaderStage&) = delete;
  ShaderStage& operator=(const ShaderStage&) = delete;
  ~ShaderStage() = default;

  const VkPipelineShaderStageCreateInfo& info() const { return info_; }

 private:
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<std::uint64_t> values_;
  VkSpecializationInfo constants_{};
  VkPipelineShaderStageCreateInfo info_;
};

}  // namespace halyard::vulkan
