#pragma once

#include <vector>

#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"
#include "halyard/backend_graphics.h"

namespace halyard::vulkan {

/// A window that the device's main queue can present to.
class Surface {
 public:
  Surface(const Device& device, const HalyardSurfaceDesc& desc);

  void describe(HalyardSurfaceInfo& info) const;
  /// All but the old swapchain.
  VkSwapchainCreateInfoKHR swapchain_info(const HalyardSwapchainDesc& desc) const;

 private:
  VkSurfaceCapabilitiesKHR capabilities() const;

  const Device& device_;
  Owner<VkSurfaceKHR, VkInstance> handle_;
  std::vector<std::uint32_t> formats_;
  std::vector<HalyardSurfaceFormat> other_formats_;
  std::vector<std::uint32_t> vsyncs_;
};

}  // namespace halyard::vulkan
