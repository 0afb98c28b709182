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

class Kernel {
 public:
  Kernel(const Device& device, const HalyardKernelDesc& desc);

  VkPipeline pipeline() const { return pipeline_.get(); }
  VkPipelineLayout layout() const { return layout_; }

 private:
  VkPipelineLayout layout_;
  Owner<VkPipeline> pipeline_;
};

}  // namespace halyard::vulkan
