#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "backends/vulkan/functions.hpp"
#include "backends/vulkan/objects.hpp"
#include "halyard/backend_array.hpp"

namespace halyard::vulkan {

bool has_extension(std::span<const VkExtensionProperties> offered, std::string_view name);
bool is_among(std::span<const char* const> names, std::string_view name);

/// The layout of VkPhysicalDevicePortabilitySubsetFeaturesKHR, which only Vulkan's beta header
/// declares. Each feature is a part of plain Vulkan that such a device has only when asked for it.
struct PortabilityFeatures {
  VkStructureType sType = static_cast<VkStructureType>(1000163000);
  void* pNext = nullptr;
  VkBool32 before[8]{};
  VkBool32 samplerMipLodBias = VK_FALSE;
  VkBool32 separateStencilMaskRef = VK_FALSE;
  VkBool32 shaderSampleRateInterpolationFunctions = VK_FALSE;
  VkBool32 after[3]{};
  VkBool32 last = VK_FALSE;
};

/// Every feature struct that the backend looks at. Those of Vulkan 1.3 are kept in their
/// extensions' form, which 1.2 and 1.3 both take. feature_chain.cpp has a row for each.
struct Features {
  VkPhysicalDeviceFeatures v10{};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceSynchronization2Features synchronization2{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES};
  VkPhysicalDeviceDynamicRenderingFeatures dynamic_rendering{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES};
  VkPhysicalDeviceMaintenance4Features maintenance4{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
  VkPhysicalDeviceShaderIntegerDotProductFeatures dot{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures size_control{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures zeroing{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES};
  VkPhysicalDeviceRobustness2FeaturesEXT robustness2{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT};
  VkPhysicalDeviceShaderClockFeaturesKHR clock{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrix{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
  VkPhysicalDeviceImageRobustnessFeatures image_robustness{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES};
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES};
  VkPhysicalDeviceDepthClipEnableFeaturesEXT depth_clip{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_ENABLE_FEATURES_EXT};
  VkPhysicalDeviceShaderTerminateInvocationFeatures terminate{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_TERMINATE_INVOCATION_FEATURES};
  VkPhysicalDeviceExtendedDynamicStateFeaturesEXT dynamic1{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_FEATURES_EXT};
  VkPhysicalDeviceExtendedDynamicState2FeaturesEXT dynamic2{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT};
  VkPhysicalDeviceExtendedDynamicState3FeaturesEXT dynamic3{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT};
  VkPhysicalDeviceVertexInputDynamicStateFeaturesEXT vertex_input{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT};
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
  VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentrics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR};
  VkPhysicalDeviceSwapchainMaintenance1FeaturesEXT swapchain1{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  PortabilityFeatures portability;
};

/// One of the members of Features that is a VkBool32, or none.
class FeatureBit {
 public:
  constexpr FeatureBit() = default;
  constexpr explicit FeatureBit(std::size_t offset) : offset_(static_cast<std::uint16_t>(offset)) {}

  explicit operator bool() const { return offset_ != kNone; }
  VkBool32& in(Features& features) const {
    return *reinterpret_cast<VkBool32*>(reinterpret_cast<std::byte*>(&features) + offset_);
  }
  const VkBool32& in(const Features& features) const {
    return *reinterpret_cast<const VkBool32*>(reinterpret_cast<const std::byte*>(&features) +
                                              offset_);
  }

 private:
  static constexpr std::uint16_t kNone = UINT16_MAX;

  std::uint16_t offset_ = kNone;
};

struct Properties {
  VkPhysicalDeviceProperties v10{};
  VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceMaintenance4Properties maintenance4{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES};
  VkPhysicalDeviceShaderIntegerDotProductProperties dot{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_PROPERTIES};
  VkPhysicalDeviceSubgroupSizeControlProperties size_control{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceExtendedDynamicState3PropertiesEXT dynamic3{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_PROPERTIES_EXT};
  VkPhysicalDeviceMeshShaderPropertiesEXT mesh{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT};
  VkPhysicalDeviceCooperativeMatrixPropertiesKHR matrix{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
};

/// What a device of Vulkan 1.2 or later offers. What it lacks reads as zero.
struct Support {
  /// A device that an application has `made` offers only what it was made with.
  Support(const InstanceFunctions& vk, VkPhysicalDevice device, std::uint32_t version,
          std::span<const std::string_view> instance_extensions, const ExternalDevice* made);

  /// Something that it lacks and the backend cannot do without, or null.
  const char* missing() const;
  /// Those of graphics only if the device `draws`, and those of profiling if it has `timestamps`.
  std::vector<const char*> capabilities(bool draws, bool timestamps) const;
  /// As HalyardDeviceInfo::rebinds.
  std::uint32_t rebinds() const;
  /// The features that the floor, these of its capabilities and robustness take.
  Features features_for(abi::Items<const char*> wanted, bool robust) const;
  /// Links those of the structs that the device knows, and returns the first.
  void* chain(Features& structs) const;

  std::uint32_t api_version;  ///< The lesser of the device's and the instance's.
  std::vector<VkExtensionProperties> offered;
  std::vector<const char*> extensions;  ///< To enable.
  Features features;
  Properties properties;
  std::vector<HalyardMatrixShape> matrix_shapes;
};

}  // namespace halyard::vulkan
