#pragma once

#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"

namespace halyard::vulkan {

class Sampler {
 public:
  Sampler(const Device& device, const HalyardSamplerDesc& desc);

  VkSampler handle() const { return handle_.get(); }

 private:
  Owner<VkSampler> handle_;
};

}  // namespace halyard::vulkan
