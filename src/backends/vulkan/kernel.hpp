#pragma once

#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"

namespace halyard::vulkan {

class Module {
 public:
  Module(const Device& device, const HalyardModuleDesc& desc);

  VkShaderModule handle() const { return handle_; }

 private:
  VkShaderModule handle_;
  Owner<VkShaderModule> owner_;  ///< Empty if the module is the user's.
};

/// A compute pipeline or a render pipeline.
class Kernel {
 public:
  Kernel(const Device& device, const HalyardKernelDesc& desc);
  Kernel(const Device& device, const HalyardRenderPipelineDesc& desc);

  VkPipeline pipeline() const { return pipeline_.get(); }
  VkPipelineLayout layout() const { return layout_; }
  /// Its layout's.
  VkShaderStageFlags stages() const { return stages_; }
  /// HALYARD_STATE_*: the pieces that commands set.
  std::uint32_t dynamic() const { return dynamic_; }

 private:
  /// Returns the cache to make it with. Code from a cache may come without its statistics.
  static VkPipelineCache prepare(const Device& device, bool keep_statistics,
                                 VkPipelineCreateFlags& flags);
  void adopt(const Device& device, VkPipeline pipeline, const char* label);

  VkPipelineLayout layout_;
  VkShaderStageFlags stages_;
  std::uint32_t dynamic_ = 0;
  Owner<VkPipeline> pipeline_;
};

}  // namespace halyard::vulkan
