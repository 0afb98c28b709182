#pragma once

#include <vector>

#include "backends/vulkan/functions.hpp"
#include "halyard/backend.h"

namespace halyard::vulkan {

/// For a device with VK_KHR_cooperative_matrix. Shapes whose types or scope need another extension
/// are left out.
std::vector<HalyardMatrixShape> matrix_shapes_of(const InstanceFunctions& vk,
                                                 VkPhysicalDevice device);

}  // namespace halyard::vulkan
