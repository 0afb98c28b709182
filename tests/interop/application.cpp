#include "interop/application.hpp"

#include <source_location>
#include <utility>

namespace halyard::test {
namespace {

void must_succeed(VkResult result, std::source_location where = std::source_location::current()) {
  if (result != VK_SUCCESS) abandon({ErrorCode::driver_failure, std::to_string(result)}, where);
}

void run_backwards(std::vector<std::function<void()>>& steps) {
  for (; !steps.empty(); steps.pop_back()) steps.back()();
}

VkSemaphoreSubmitInfo submit_info(vulkan::Semaphore point) {
  return {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, point.semaphore, point.value,
          VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

}  // namespace

void Application::TearDown() {
  if (!object_cleanups_.empty()) vkDeviceWaitIdle(vk_.device);
  run_backwards(object_cleanups_);
  DeviceTest::TearDown();
  run_backwards(root_cleanups_);
  for (const std::string& error : take_errors()) ADD_FAILURE() << error;
}

std::vector<std::string> Application::take_errors() {
  const std::scoped_lock lock(errors_mutex_);
  return std::exchange(errors_, {});
}

void Application::create_instance(std::uint32_t api_version) {
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const VkDebugUtilsMessengerCreateInfoEXT listen{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = [](auto, auto, const auto* data, void* context) -> VkBool32 {
        auto& self = *static_cast<Application*>(context);
        const std::scoped_lock lock(self.errors_mutex_);
        self.errors_.push_back(data->pMessageIdName + std::string(": ") + data->pMessage);
        return VK_FALSE;
      },
      .pUserData = this};
  const VkBool32 on = VK_TRUE;
  std::vector<VkLayerSettingEXT> settings;
  for (const char* name : {"validate_sync", "syncval_shader_accesses_heuristic"}) {
    settings.push_back({layer, name, VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on});
  }
  const VkLayerSettingsCreateInfoEXT configure{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                               &listen, 2, settings.data()};
  external_.api_version = api_version;
  external_.instance_extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                   VK_EXT_LAYER_SETTINGS_EXTENSION_NAME};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = api_version};
  const VkInstanceCreateInfo info{
      VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &configure, 0, &application, 1, &layer, 2,
      external_.instance_extensions.data()};
  must_succeed(vkCreateInstance(&info, nullptr, &vk_.instance));
  vk_.get_instance_proc_addr = vkGetInstanceProcAddr;

  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  must_succeed(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      vk_.instance, "vkCreateDebugUtilsMessengerEXT"))(vk_.instance, &listen, nullptr, &messenger));
  root_cleanups_.emplace_back([instance = vk_.instance, messenger] {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger, nullptr);
    vkDestroyInstance(instance, nullptr);
  });
  std::uint32_t one = 1;
  ASSERT_GE(vkEnumeratePhysicalDevices(vk_.instance, &one, &vk_.physical_device), VK_SUCCESS);
}

void Application::create_own_device() {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                &external_.features,
                                0,
                                1,
                                &queue,
                                0,
                                nullptr,
                                static_cast<std::uint32_t>(external_.extensions.size()),
                                external_.extensions.data()};
  must_succeed(vkCreateDevice(vk_.physical_device, &info, nullptr, &vk_.device));
  root_cleanups_.emplace_back([device = vk_.device] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(vk_.device, 0, 0, &vk_.queue);
}

void Application::share_device() {
  create_instance();
  must(vulkan::request_features(external_));
  create_own_device();
  device_ = must(vulkan::adopt_device(external_));
}

VkDeviceMemory Application::allocate(const VkMemoryRequirements& needs,
                                     VkMemoryPropertyFlags flags) const {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(vk_.physical_device, &offered);
  const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                            VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, needs.size};
  while ((needs.memoryTypeBits >> info.memoryTypeIndex & 1) == 0 ||
         (offered.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
    ++info.memoryTypeIndex;
  }
  VkDeviceMemory memory = VK_NULL_HANDLE;
  must_succeed(vkAllocateMemory(vk_.device, &info, nullptr, &memory));
  return memory;
}

Application::OwnBuffer Application::create_buffer(std::size_t words, VkBufferUsageFlags usage) {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, words * 4, usage};
  VkBuffer buffer = VK_NULL_HANDLE;
  must_succeed(vkCreateBuffer(vk_.device, &info, nullptr, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(vk_.device, buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  must_succeed(vkBindBufferMemory(vk_.device, buffer, memory, 0));
  void* mapped = nullptr;
  must_succeed(vkMapMemory(vk_.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  const auto destroy = [device = vk_.device, memory](VkBuffer it) {
    vkDestroyBuffer(device, it, nullptr);
    vkFreeMemory(device, memory, nullptr);
  };
  return {{"theirs", buffer, info.size, usage, {buffer, destroy}},
          {static_cast<std::uint32_t*>(mapped), words}};
}

vulkan::ExternalImage Application::create_image(vulkan::ExternalImage image) {
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = image.format,
                               .extent = {image.size.width, image.size.height, 1},
                               .mipLevels = image.mips,
                               .arrayLayers = image.size.depth,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = image.usage};
  must_succeed(vkCreateImage(vk_.device, &info, nullptr, &image.image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(vk_.device, image.image, &needs);
  VkDeviceMemory memory = allocate(needs, 0);
  must_succeed(vkBindImageMemory(vk_.device, image.image, memory, 0));
  image.owner = {image.image, [device = vk_.device, memory](VkImage it) {
                   vkDestroyImage(device, it, nullptr);
                   vkFreeMemory(device, memory, nullptr);
                 }};
  return image;
}

VkSemaphore Application::create_semaphore(VkSemaphoreType type) {
  const VkSemaphoreTypeCreateInfo kind{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, type};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind};
  VkSemaphore semaphore = VK_NULL_HANDLE;
  must_succeed(vkCreateSemaphore(vk_.device, &info, nullptr, &semaphore));
  object_cleanups_.emplace_back([=, this] { vkDestroySemaphore(vk_.device, semaphore, nullptr); });
  return semaphore;
}

void Application::signal_from_host(vulkan::Semaphore point) const {
  const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr,
                                   point.semaphore, point.value};
  must_succeed(vkSignalSemaphore(vk_.device, &info));
}

void Application::submit(const Submission& submission) {
  const VkCommandPoolCreateInfo family{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                       vk_.queue_family};
  VkCommandPool pool = VK_NULL_HANDLE;
  must_succeed(vkCreateCommandPool(vk_.device, &family, nullptr, &pool));
  object_cleanups_.emplace_back([=, this] { vkDestroyCommandPool(vk_.device, pool, nullptr); });
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                        pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBufferSubmitInfo commands{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO};
  must_succeed(vkAllocateCommandBuffers(vk_.device, &one, &commands.commandBuffer));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  must_succeed(vkBeginCommandBuffer(commands.commandBuffer, &begin));
  if (submission.record) submission.record(commands.commandBuffer);
  must_succeed(vkEndCommandBuffer(commands.commandBuffer));

  const VkSemaphoreSubmitInfo wait = submit_info(submission.wait);
  const VkSemaphoreSubmitInfo signal = submit_info(submission.signal);
  const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                           .waitSemaphoreInfoCount = wait.semaphore != VK_NULL_HANDLE ? 1U : 0U,
                           .pWaitSemaphoreInfos = &wait,
                           .commandBufferInfoCount = 1,
                           .pCommandBufferInfos = &commands,
                           .signalSemaphoreInfoCount = signal.semaphore != VK_NULL_HANDLE ? 1U : 0U,
                           .pSignalSemaphoreInfos = &signal};
  must_succeed(vkQueueSubmit2(vk_.queue, 1, &info, VK_NULL_HANDLE));
}

void Application::finish() {
  submit({[](VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                  VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, nullptr, 0, nullptr);
  }});
  must_succeed(vkQueueWaitIdle(vk_.queue));
}

void Application::transition(VkCommandBuffer commands, VkImage image, VkImageLayout from,
                             VkImageLayout to) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                           VK_REMAINING_ARRAY_LAYERS}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                       0, nullptr, 0, nullptr, 1, &barrier);
}

Words Application::texels_of(VkImage image, Extent size, vulkan::Semaphore wait) {
  const OwnBuffer copy = create_buffer(std::size_t{size.width} * size.height * size.depth,
                                       VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, size.depth},
                                 .imageExtent = {size.width, size.height, 1}};
  const auto record = [&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           copy.external.buffer, 1, &region);
  };
  submit({record, wait});
  finish();
  return copy.contents();
}

}  // namespace halyard::test
