#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>

#include "backends/vulkan/features.hpp"

/// An application's chain of feature structs, in which one feature can be in either of two: that of
/// its extension, or that of the version of Vulkan that took it in.
namespace halyard::vulkan {

/// What is on in the chain.
Features features_in(const VkPhysicalDeviceFeatures2& chain);

/// Turns features on in the chain, and returns the owner of the structs that it had to add.
std::shared_ptr<void> add_to_chain(Features wanted, VkPhysicalDeviceFeatures2& chain);

/// Turns off what `other` has off.
void intersect(Features& features, const Features& other);

}  // namespace halyard::vulkan
