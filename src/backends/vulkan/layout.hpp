#pragma once

#include <deque>

#include "backends/vulkan/descriptor_sets.hpp"
#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"

namespace halyard::vulkan {

class Layout {
 public:
  Layout(const Device& device, const HalyardLayoutDesc& desc);

  VkPipelineLayout handle() const { return handle_.get(); }
  VkShaderStageFlags stages() const { return stages_; }
  SetPool& set(std::uint32_t index) { return sets_[index]; }

 private:
  VkShaderStageFlags stages_;
  std::deque<SetPool> sets_;
  Owner<VkPipelineLayout> handle_;
};

}  // namespace halyard::vulkan
