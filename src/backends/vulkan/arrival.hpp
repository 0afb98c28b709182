#pragma once

#include <vulkan/vulkan_core.h>

namespace halyard::vulkan {

/// What must come before the first use of a swapchain's image in each frame. The Queue puts it in
/// the first submission that names the image, so work that does not need the window never waits.
struct Arrival {
  VkSemaphore acquired = VK_NULL_HANDLE;      ///< Null once a submission has waited for it.
  VkCommandBuffer commands = VK_NULL_HANDLE;  ///< They take the image to its resting layout.
};

}  // namespace halyard::vulkan
