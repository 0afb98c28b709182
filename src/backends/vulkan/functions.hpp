#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

namespace halyard::vulkan {

/// Converts to the type of whichever function it is assigned to.
class AnyFunction {
 public:
  explicit AnyFunction(PFN_vkVoidFunction address) : address_(address) {}
  template <class Function>
  operator Function() const {
    return reinterpret_cast<Function>(address_);
  }

 private:
  PFN_vkVoidFunction address_;
};

/// Looks functions up in an instance (or before there is one, in the loader), or in a device.
struct Lookup {
  PFN_vkGetInstanceProcAddr in_instance = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr in_device = nullptr;
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t api_version = 0;

  AnyFunction optional(const char* name) const;
  /// Throws if the driver lacks it.
  AnyFunction operator()(const char* name) const;
  /// A function of Vulkan 1.3, which before that has its extension's suffix.
  AnyFunction promoted(const char* name) const;
  /// Likewise, of an extension that a device may lack.
  AnyFunction promoted_if_any(const char* name, const char* suffix = "EXT") const;
};

struct LoaderFunctions {
  Lookup find;
  PFN_vkCreateInstance CreateInstance = find("vkCreateInstance");
  PFN_vkEnumerateInstanceExtensionProperties EnumerateInstanceExtensionProperties =
      find("vkEnumerateInstanceExtensionProperties");
  PFN_vkEnumerateInstanceLayerProperties EnumerateInstanceLayerProperties =
      find("vkEnumerateInstanceLayerProperties");
  PFN_vkEnumerateInstanceVersion EnumerateInstanceVersion =
      find.optional("vkEnumerateInstanceVersion");
};

struct InstanceFunctions {
  Lookup find;
  PFN_vkCreateDevice CreateDevice = find("vkCreateDevice");
  PFN_vkEnumerateDeviceExtensionProperties EnumerateDeviceExtensionProperties =
      find("vkEnumerateDeviceExtensionProperties");
  PFN_vkEnumeratePhysicalDevices EnumeratePhysicalDevices = find("vkEnumeratePhysicalDevices");
  PFN_vkGetDeviceProcAddr GetDeviceProcAddr = find("vkGetDeviceProcAddr");
  PFN_vkGetPhysicalDeviceFeatures2 GetPhysicalDeviceFeatures2 =
      find("vkGetPhysicalDeviceFeatures2");
  PFN_vkGetPhysicalDeviceFormatProperties GetPhysicalDeviceFormatProperties =
      find("vkGetPhysicalDeviceFormatProperties");
  PFN_vkGetPhysicalDeviceImageFormatProperties GetPhysicalDeviceImageFormatProperties =
      find("vkGetPhysicalDeviceImageFormatProperties");
  PFN_vkGetPhysicalDeviceMemoryProperties GetPhysicalDeviceMemoryProperties =
      find("vkGetPhysicalDeviceMemoryProperties");
  PFN_vkGetPhysicalDeviceMemoryProperties2 GetPhysicalDeviceMemoryProperties2 =
      find("vkGetPhysicalDeviceMemoryProperties2");
  PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties =
      find("vkGetPhysicalDeviceProperties");
  PFN_vkGetPhysicalDeviceProperties2 GetPhysicalDeviceProperties2 =
      find("vkGetPhysicalDeviceProperties2");
  PFN_vkGetPhysicalDeviceQueueFamilyProperties GetPhysicalDeviceQueueFamilyProperties =
      find("vkGetPhysicalDeviceQueueFamilyProperties");
  PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR
      GetPhysicalDeviceCooperativeMatrixPropertiesKHR =
          find.optional("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
  // These are of VK_EXT_debug_utils.
  PFN_vkCreateDebugUtilsMessengerEXT CreateDebugUtilsMessengerEXT =
      find.optional("vkCreateDebugUtilsMessengerEXT");
  PFN_vkDestroyDebugUtilsMessengerEXT DestroyDebugUtilsMessengerEXT =
      find.optional("vkDestroyDebugUtilsMessengerEXT");
  PFN_vkSetDebugUtilsObjectNameEXT SetDebugUtilsObjectNameEXT =
      find.optional("vkSetDebugUtilsObjectNameEXT");
  PFN_vkCmdBeginDebugUtilsLabelEXT CmdBeginDebugUtilsLabelEXT =
      find.optional("vkCmdBeginDebugUtilsLabelEXT");
  PFN_vkCmdEndDebugUtilsLabelEXT CmdEndDebugUtilsLabelEXT =
      find.optional("vkCmdEndDebugUtilsLabelEXT");
  // These are of VK_KHR_surface.
  PFN_vkDestroySurfaceKHR DestroySurfaceKHR = find.optional("vkDestroySurfaceKHR");
  PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR GetPhysicalDeviceSurfaceCapabilitiesKHR =
      find.optional("vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  PFN_vkGetPhysicalDeviceSurfaceFormatsKHR GetPhysicalDeviceSurfaceFormatsKHR =
      find.optional("vkGetPhysicalDeviceSurfaceFormatsKHR");
  PFN_vkGetPhysicalDeviceSurfacePresentModesKHR GetPhysicalDeviceSurfacePresentModesKHR =
      find.optional("vkGetPhysicalDeviceSurfacePresentModesKHR");
  PFN_vkGetPhysicalDeviceSurfaceSupportKHR GetPhysicalDeviceSurfaceSupportKHR =
      find.optional("vkGetPhysicalDeviceSurfaceSupportKHR");
};

struct DeviceFunctions {
  Lookup find;
  PFN_vkAllocateCommandBuffers AllocateCommandBuffers = find("vkAllocateCommandBuffers");
  PFN_vkAllocateDescriptorSets AllocateDescriptorSets = find("vkAllocateDescriptorSets");
  PFN_vkFreeDescriptorSets FreeDescriptorSets = find("vkFreeDescriptorSets");
  PFN_vkBeginCommandBuffer BeginCommandBuffer = find("vkBeginCommandBuffer");
  PFN_vkCmdBindDescriptorSets CmdBindDescriptorSets = find("vkCmdBindDescriptorSets");
  PFN_vkCmdBindPipeline CmdBindPipeline = find("vkCmdBindPipeline");
  PFN_vkCmdCopyBuffer CmdCopyBuffer = find("vkCmdCopyBuffer");
  PFN_vkCmdDispatch CmdDispatch = find("vkCmdDispatch");
  PFN_vkCmdDispatchIndirect CmdDispatchIndirect = find("vkCmdDispatchIndirect");
  PFN_vkCmdFillBuffer CmdFillBuffer = find("vkCmdFillBuffer");
  PFN_vkCmdPushConstants CmdPushConstants = find("vkCmdPushConstants");
  PFN_vkCreateCommandPool CreateCommandPool = find("vkCreateCommandPool");
  PFN_vkCreateComputePipelines CreateComputePipelines = find("vkCreateComputePipelines");
  PFN_vkCreateDescriptorPool CreateDescriptorPool = find("vkCreateDescriptorPool");
  PFN_vkCreateDescriptorSetLayout CreateDescriptorSetLayout = find("vkCreateDescriptorSetLayout");
  PFN_vkCreatePipelineCache CreatePipelineCache = find("vkCreatePipelineCache");
  PFN_vkCreatePipelineLayout CreatePipelineLayout = find("vkCreatePipelineLayout");
  PFN_vkCreateSemaphore CreateSemaphore = find("vkCreateSemaphore");
  PFN_vkCreateShaderModule CreateShaderModule = find("vkCreateShaderModule");
  PFN_vkDestroyCommandPool DestroyCommandPool = find("vkDestroyCommandPool");
  PFN_vkDestroyDescriptorPool DestroyDescriptorPool = find("vkDestroyDescriptorPool");
  PFN_vkDestroyDescriptorSetLayout DestroyDescriptorSetLayout =
      find("vkDestroyDescriptorSetLayout");
  PFN_vkDestroyPipeline DestroyPipeline = find("vkDestroyPipeline");
  PFN_vkDestroyPipelineCache DestroyPipelineCache = find("vkDestroyPipelineCache");
  PFN_vkDestroyPipelineLayout DestroyPipelineLayout = find("vkDestroyPipelineLayout");
  PFN_vkDestroySemaphore DestroySemaphore = find("vkDestroySemaphore");
  PFN_vkDestroyShaderModule DestroyShaderModule = find("vkDestroyShaderModule");
  PFN_vkDeviceWaitIdle DeviceWaitIdle = find("vkDeviceWaitIdle");
  PFN_vkEndCommandBuffer EndCommandBuffer = find("vkEndCommandBuffer");
  PFN_vkGetBufferDeviceAddress GetBufferDeviceAddress = find("vkGetBufferDeviceAddress");
  PFN_vkGetDeviceQueue GetDeviceQueue = find("vkGetDeviceQueue");
  PFN_vkGetPipelineCacheData GetPipelineCacheData = find("vkGetPipelineCacheData");
  PFN_vkGetSemaphoreCounterValue GetSemaphoreCounterValue = find("vkGetSemaphoreCounterValue");
  PFN_vkResetCommandPool ResetCommandPool = find("vkResetCommandPool");
  PFN_vkUpdateDescriptorSets UpdateDescriptorSets = find("vkUpdateDescriptorSets");
  PFN_vkWaitSemaphores WaitSemaphores = find("vkWaitSemaphores");
  PFN_vkCmdPipelineBarrier2 CmdPipelineBarrier2 = find.promoted("vkCmdPipelineBarrier2");
  PFN_vkCmdPushDescriptorSetKHR CmdPushDescriptorSet = find.optional("vkCmdPushDescriptorSetKHR");
  PFN_vkQueueSubmit2 QueueSubmit2 = find.promoted("vkQueueSubmit2");

  // Graphics.
  PFN_vkCmdBindIndexBuffer CmdBindIndexBuffer = find("vkCmdBindIndexBuffer");
  PFN_vkCmdBindVertexBuffers CmdBindVertexBuffers = find("vkCmdBindVertexBuffers");
  PFN_vkCmdClearColorImage CmdClearColorImage = find("vkCmdClearColorImage");
  PFN_vkCmdClearDepthStencilImage CmdClearDepthStencilImage = find("vkCmdClearDepthStencilImage");
  PFN_vkCmdCopyBufferToImage CmdCopyBufferToImage = find("vkCmdCopyBufferToImage");
  PFN_vkCmdBlitImage CmdBlitImage = find("vkCmdBlitImage");
  PFN_vkCmdCopyImage CmdCopyImage = find("vkCmdCopyImage");
  PFN_vkCmdCopyImageToBuffer CmdCopyImageToBuffer = find("vkCmdCopyImageToBuffer");
  PFN_vkCmdDraw CmdDraw = find("vkCmdDraw");
  PFN_vkCmdDrawIndexed CmdDrawIndexed = find("vkCmdDrawIndexed");
  PFN_vkCmdDrawIndexedIndirect CmdDrawIndexedIndirect = find("vkCmdDrawIndexedIndirect");
  PFN_vkCmdDrawIndirect CmdDrawIndirect = find("vkCmdDrawIndirect");
  PFN_vkCmdDrawIndexedIndirectCount CmdDrawIndexedIndirectCount =
      find("vkCmdDrawIndexedIndirectCount");
  PFN_vkCmdDrawIndirectCount CmdDrawIndirectCount = find("vkCmdDrawIndirectCount");
  PFN_vkCmdSetBlendConstants CmdSetBlendConstants = find("vkCmdSetBlendConstants");
  PFN_vkCmdSetDepthBias CmdSetDepthBias = find("vkCmdSetDepthBias");
  PFN_vkCmdSetScissor CmdSetScissor = find("vkCmdSetScissor");
  PFN_vkCmdSetStencilCompareMask CmdSetStencilCompareMask = find("vkCmdSetStencilCompareMask");
  PFN_vkCmdSetStencilReference CmdSetStencilReference = find("vkCmdSetStencilReference");
  PFN_vkCmdSetStencilWriteMask CmdSetStencilWriteMask = find("vkCmdSetStencilWriteMask");
  PFN_vkCmdSetViewport CmdSetViewport = find("vkCmdSetViewport");
  PFN_vkCreateGraphicsPipelines CreateGraphicsPipelines = find("vkCreateGraphicsPipelines");
  PFN_vkCreateImageView CreateImageView = find("vkCreateImageView");
  PFN_vkCreateSampler CreateSampler = find("vkCreateSampler");
  PFN_vkDestroyImageView DestroyImageView = find("vkDestroyImageView");
  PFN_vkDestroySampler DestroySampler = find("vkDestroySampler");
  // These are null where the device lacks their extensions.
  PFN_vkCmdBeginRendering CmdBeginRendering = find.promoted_if_any("vkCmdBeginRendering", "KHR");
  PFN_vkCmdEndRendering CmdEndRendering = find.promoted_if_any("vkCmdEndRendering", "KHR");
  PFN_vkCmdBindVertexBuffers2 CmdBindVertexBuffers2 =
      find.promoted_if_any("vkCmdBindVertexBuffers2");
  PFN_vkCmdSetCullMode CmdSetCullMode = find.promoted_if_any("vkCmdSetCullMode");
  PFN_vkCmdSetDepthBiasEnable CmdSetDepthBiasEnable =
      find.promoted_if_any("vkCmdSetDepthBiasEnable");
  PFN_vkCmdSetDepthCompareOp CmdSetDepthCompareOp = find.promoted_if_any("vkCmdSetDepthCompareOp");
  PFN_vkCmdSetDepthTestEnable CmdSetDepthTestEnable =
      find.promoted_if_any("vkCmdSetDepthTestEnable");
  PFN_vkCmdSetDepthWriteEnable CmdSetDepthWriteEnable =
      find.promoted_if_any("vkCmdSetDepthWriteEnable");
  PFN_vkCmdSetFrontFace CmdSetFrontFace = find.promoted_if_any("vkCmdSetFrontFace");
  PFN_vkCmdSetPrimitiveRestartEnable CmdSetPrimitiveRestartEnable =
      find.promoted_if_any("vkCmdSetPrimitiveRestartEnable");
  PFN_vkCmdSetPrimitiveTopology CmdSetPrimitiveTopology =
      find.promoted_if_any("vkCmdSetPrimitiveTopology");
  PFN_vkCmdSetStencilOp CmdSetStencilOp = find.promoted_if_any("vkCmdSetStencilOp");
  PFN_vkCmdSetStencilTestEnable CmdSetStencilTestEnable =
      find.promoted_if_any("vkCmdSetStencilTestEnable");
  PFN_vkCmdDrawMeshTasksEXT CmdDrawMeshTasks = find.optional("vkCmdDrawMeshTasksEXT");
  PFN_vkCmdDrawMeshTasksIndirectEXT CmdDrawMeshTasksIndirect =
      find.optional("vkCmdDrawMeshTasksIndirectEXT");
  PFN_vkCmdDrawMeshTasksIndirectCountEXT CmdDrawMeshTasksIndirectCount =
      find.optional("vkCmdDrawMeshTasksIndirectCountEXT");
  PFN_vkCmdSetAlphaToCoverageEnableEXT CmdSetAlphaToCoverageEnable =
      find.optional("vkCmdSetAlphaToCoverageEnableEXT");
  PFN_vkCmdSetColorBlendEnableEXT CmdSetColorBlendEnable =
      find.optional("vkCmdSetColorBlendEnableEXT");
  PFN_vkCmdSetColorBlendEquationEXT CmdSetColorBlendEquation =
      find.optional("vkCmdSetColorBlendEquationEXT");
  PFN_vkCmdSetColorWriteMaskEXT CmdSetColorWriteMask = find.optional("vkCmdSetColorWriteMaskEXT");
  PFN_vkCmdSetDepthClipEnableEXT CmdSetDepthClipEnable =
      find.optional("vkCmdSetDepthClipEnableEXT");
  PFN_vkCmdSetPolygonModeEXT CmdSetPolygonMode = find.optional("vkCmdSetPolygonModeEXT");
  PFN_vkCmdSetSampleMaskEXT CmdSetSampleMask = find.optional("vkCmdSetSampleMaskEXT");
  PFN_vkCmdSetVertexInputEXT CmdSetVertexInput = find.optional("vkCmdSetVertexInputEXT");

  // Queries and profiling.
  PFN_vkCmdBeginQuery CmdBeginQuery = find("vkCmdBeginQuery");
  PFN_vkCmdCopyQueryPoolResults CmdCopyQueryPoolResults = find("vkCmdCopyQueryPoolResults");
  PFN_vkCmdEndQuery CmdEndQuery = find("vkCmdEndQuery");
  PFN_vkCmdResetQueryPool CmdResetQueryPool = find("vkCmdResetQueryPool");
  PFN_vkCreateQueryPool CreateQueryPool = find("vkCreateQueryPool");
  PFN_vkDestroyQueryPool DestroyQueryPool = find("vkDestroyQueryPool");
  PFN_vkGetQueryPoolResults GetQueryPoolResults = find("vkGetQueryPoolResults");
  PFN_vkResetQueryPool ResetQueryPool = find("vkResetQueryPool");
  PFN_vkCmdWriteTimestamp2 CmdWriteTimestamp2 = find.promoted("vkCmdWriteTimestamp2");
  PFN_vkGetPipelineExecutablePropertiesKHR GetPipelineExecutablePropertiesKHR =
      find.optional("vkGetPipelineExecutablePropertiesKHR");
  PFN_vkGetPipelineExecutableStatisticsKHR GetPipelineExecutableStatisticsKHR =
      find.optional("vkGetPipelineExecutableStatisticsKHR");

  // Presentation.
  PFN_vkCreateFence CreateFence = find("vkCreateFence");
  PFN_vkDestroyFence DestroyFence = find("vkDestroyFence");
  PFN_vkGetFenceStatus GetFenceStatus = find("vkGetFenceStatus");
  PFN_vkQueueWaitIdle QueueWaitIdle = find("vkQueueWaitIdle");
  PFN_vkResetFences ResetFences = find("vkResetFences");
  PFN_vkWaitForFences WaitForFences = find("vkWaitForFences");
  PFN_vkAcquireNextImageKHR AcquireNextImageKHR = find.optional("vkAcquireNextImageKHR");
  PFN_vkCreateSwapchainKHR CreateSwapchainKHR = find.optional("vkCreateSwapchainKHR");
  PFN_vkDestroySwapchainKHR DestroySwapchainKHR = find.optional("vkDestroySwapchainKHR");
  PFN_vkGetSwapchainImagesKHR GetSwapchainImagesKHR = find.optional("vkGetSwapchainImagesKHR");
  PFN_vkQueuePresentKHR QueuePresentKHR = find.optional("vkQueuePresentKHR");
};

}  // namespace halyard::vulkan
