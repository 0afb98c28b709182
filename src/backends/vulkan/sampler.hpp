#pragma once

#include <atomic>
#include <memory>

#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"

namespace halyard::vulkan {

class Sampler {
 public:
  Sampler(const Device& device, const HalyardSamplerDesc& desc);

  VkSampler handle() const { return handle_.get(); }

 private:
  struct Uncount {
    void operator()(std::atomic<std::uint32_t>* samplers) const { --*samplers; }
  };

  std::unique_ptr<std::atomic<std::uint32_t>, Uncount> counted_;
  Owner<VkSampler> handle_;
};

}  // namespace halyard::vulkan
