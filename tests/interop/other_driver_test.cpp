// What is requested of drivers that differ from this machine's. No device is created.
#include <vulkan/vulkan.h>

#include <cstring>

#include "interop/application.hpp"

namespace halyard::test {
namespace {

/// The struct of that type in a chain, or null.
template <class Struct>
Struct* find_in(void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(link);
}

VkPhysicalDevicePortabilitySubsetFeaturesKHR* subset_in(void* chain) {
  return find_in<VkPhysicalDevicePortabilitySubsetFeaturesKHR>(
      chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR);
}

template <VkBool32 Has>
void properties_with_late_robustness(VkPhysicalDevice device, VkPhysicalDeviceProperties2* out) {
  vkGetPhysicalDeviceProperties2(device, out);
  find_in<VkPhysicalDeviceVulkan12Properties>(
      out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES)
      ->robustBufferAccessUpdateAfterBind = Has;
}

template <VkBool32 Has>
PFN_vkVoidFunction with_late_robustness(VkInstance instance, const char* name) {
  return std::strcmp(name, "vkGetPhysicalDeviceProperties2") == 0
             ? reinterpret_cast<PFN_vkVoidFunction>(properties_with_late_robustness<Has>)
             : vkGetInstanceProcAddr(instance, name);
}

VkResult only_the_subset(VkPhysicalDevice /*device*/, const char* /*layer*/, std::uint32_t* count,
                         VkExtensionProperties* out) {
  *count = 1;
  if (out != nullptr) *out = {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};
  return VK_SUCCESS;
}

void features_of_a_subset(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* out) {
  vkGetPhysicalDeviceFeatures2(device, out);
  if (auto* subset = subset_in(out)) {
    subset->constantAlphaColorBlendFactors = VK_TRUE;
    subset->mutableComparisonSamplers = VK_TRUE;
    subset->vertexAttributeAccessBeyondStride = VK_TRUE;
  }
}

PFN_vkVoidFunction as_a_portability_driver(VkInstance instance, const char* name) {
  if (std::strcmp(name, "vkEnumerateDeviceExtensionProperties") == 0) {
    return reinterpret_cast<PFN_vkVoidFunction>(only_the_subset);
  }
  return std::strcmp(name, "vkGetPhysicalDeviceFeatures2") == 0
             ? reinterpret_cast<PFN_vkVoidFunction>(features_of_a_subset)
             : vkGetInstanceProcAddr(instance, name);
}

using OtherDriver = Application;

TEST_F(OtherDriver, RobustnessIsNotRequestedWhereTheApplicationsLateDescriptorsRuleItOut) {
  create_instance();
  const auto asks_for_robustness = [&](PFN_vkGetInstanceProcAddr driver, VkBool32 late) {
    VkPhysicalDeviceVulkan12Features theirs{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .descriptorBindingStorageTexelBufferUpdateAfterBind = late};
    vulkan::ExternalDevice external = external_;
    external.handles.get_instance_proc_addr = driver;
    external.features.pNext = &theirs;
    must(vulkan::request_features(external));
    return external.features.features.robustBufferAccess != VK_FALSE;
  };
  EXPECT_FALSE(asks_for_robustness(with_late_robustness<VK_FALSE>, VK_TRUE));
  EXPECT_TRUE(asks_for_robustness(with_late_robustness<VK_FALSE>, VK_FALSE));
  EXPECT_TRUE(asks_for_robustness(with_late_robustness<VK_TRUE>, VK_TRUE));
}

TEST_F(OtherDriver, APortabilityDriverIsAskedForAllOfPlainVulkanThatItHas) {
  create_instance();
  vk_.get_instance_proc_addr = as_a_portability_driver;
  must(vulkan::request_features(external_));
  const auto* subset = subset_in(&external_.features);
  ASSERT_NE(subset, nullptr);
  EXPECT_TRUE(subset->constantAlphaColorBlendFactors && subset->mutableComparisonSamplers &&
              subset->vertexAttributeAccessBeyondStride);
  EXPECT_FALSE(subset->triangleFans);
}

}  // namespace
}  // namespace halyard::test
