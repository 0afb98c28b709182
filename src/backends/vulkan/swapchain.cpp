#include "backends/vulkan/swapchain.hpp"

#include <algorithm>
#include <utility>

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/surface.hpp"

namespace halyard::vulkan {
namespace {

/// Some drivers never signal the fence of a present that was out of date.
constexpr std::uint64_t kPresentPatienceNs = 1'000'000'000;

Owner<VkSemaphore> create_binary_semaphore(const DeviceFunctions& vk) {
  return create(vk.find.device, vk.CreateSemaphore, vk.DestroySemaphore,
                VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                "vkCreateSemaphore");
}

Owner<VkSwapchainKHR> create_native_swapchain(const DeviceFunctions& vk,
                                              const HalyardSwapchainDesc& desc,
                                              VkSwapchainKHR old) {
  VkSwapchainCreateInfoKHR info = from_abi(desc.surface).swapchain_info(desc);
  info.oldSwapchain = old;
  return create(vk.find.device, vk.CreateSwapchainKHR, vk.DestroySwapchainKHR, info,
                "vkCreateSwapchainKHR");
}

std::uint32_t fit_of(VkResult result, const char* call) {
  if (result == VK_ERROR_OUT_OF_DATE_KHR) return HALYARD_FIT_OUT_OF_DATE;
  check(result, call);
  return result == VK_SUBOPTIMAL_KHR ? HALYARD_FIT_POOR : HALYARD_FIT_GOOD;
}

}  // namespace

Swapchain::Image::Image(Device& device, VkImage handle, const HalyardTextureDesc& desc)
    : texture(device, desc, handle, &arrival), drawn(create_binary_semaphore(device.vk)) {}

Swapchain::Swapchain(Device& device, const HalyardSwapchainDesc& desc)
    : device_(device),
      has_present_fences_(device.features.swapchain1.swapchainMaintenance1 != VK_FALSE),
      handle_(create_native_swapchain(
          device.vk, desc,
          desc.old != nullptr ? from_abi(desc.old).handle_.get() : VK_NULL_HANDLE)),
      pool_(create(
          device.handle.get(), device.vk.CreateCommandPool, device.vk.DestroyCommandPool,
          VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = device.queues[HALYARD_QUEUE_MAIN].family()},
          "vkCreateCommandPool")) {
  // Its destruction falls to whichever call next finds work finished, which must not have to wait.
  if (desc.old != nullptr) from_abi(desc.old).settle();
  const HalyardTextureDesc shape{.format = desc.format,
                                 .size = {desc.size[0], desc.size[1], 1},
                                 .mips = 1,
                                 .samples = 1,
                                 .usage = desc.usage,
                                 .label = desc.label};
  const auto handles = enumerate<VkImage>("vkGetSwapchainImagesKHR", [&](auto count, auto items) {
    return device.vk.GetSwapchainImagesKHR(device.handle.get(), handle_.get(), count, items);
  });
  for (VkImage handle : handles) {
    Image& image = images_.emplace_back(device, handle, shape);
    const VkImageLayout resting = image.texture.layout(HALYARD_TEXTURE_RESTING);
    image.arrival.commands = record_transition(handle, VK_IMAGE_LAYOUT_UNDEFINED, resting);
    image.departure = record_transition(handle, resting, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    textures_.push_back(reinterpret_cast<HalyardTexture*>(&image.texture));
  }
}

Swapchain::~Swapchain() { settle(); }

void Swapchain::settle() noexcept {
  if (std::exchange(settled_, true)) return;
  if (frame_ == nullptr && has_present_fences_ && wait_for_presents()) return;
  // Without those fences, an idle queue is the only sign that presents have had their semaphores.
  // An image that was never used still has a signal on its way, which needs a wait to end it.
  device_.queues[HALYARD_QUEUE_MAIN].drain(frame_ != nullptr ? &images_[index_].arrival : nullptr);
}

HalyardArray Swapchain::textures() const { return abi::array_of(textures_); }

std::uint32_t Swapchain::acquire(std::uint64_t timeout_ns, std::uint32_t& index) {
  Frame& frame = free_frame();
  const VkResult result =
      device_.vk.AcquireNextImageKHR(device_.handle.get(), handle_.get(), timeout_ns,
                                     frame.acquired.get(), VK_NULL_HANDLE, &index_);
  if (result == VK_TIMEOUT || result == VK_NOT_READY) {
    throw Failure(HALYARD_TIMEOUT, "the window had no free texture in time");
  }
  const std::uint32_t fit = fit_of(result, "vkAcquireNextImageKHR");
  if (fit != HALYARD_FIT_OUT_OF_DATE) {
    frame_ = &frame;
    images_[index_].arrival.acquired = frame.acquired.get();
    index = index_;
  }
  return fit;
}

std::uint32_t Swapchain::present() {
  Queue& queue = device_.queues[HALYARD_QUEUE_MAIN];
  Image& image = images_[index_];
  VkSemaphore drawn = image.drawn.get();
  VkSwapchainKHR swapchain = handle_.get();
  VkFence free = frame_->free.get();
  check(device_.vk.ResetFences(device_.handle.get(), 1, &free), "vkResetFences");
  queue.depart(image.arrival, image.departure, drawn, has_present_fences_ ? VK_NULL_HANDLE : free);

  const VkSwapchainPresentFenceInfoEXT fence{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT,
      .swapchainCount = 1,
      .pFences = &free};
  const VkResult result = queue.present({.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                         .pNext = has_present_fences_ ? &fence : nullptr,
                                         .waitSemaphoreCount = 1,
                                         .pWaitSemaphores = &drawn,
                                         .swapchainCount = 1,
                                         .pSwapchains = &swapchain,
                                         .pImageIndices = &index_});
  const std::uint32_t fit = fit_of(result, "vkQueuePresentKHR");
  frame_ = nullptr;
  return fit;
}

VkCommandBuffer Swapchain::record_transition(VkImage image, VkImageLayout from,
                                             VkImageLayout to) const {
  const DeviceFunctions& vk = device_.vk;
  const VkCommandBufferAllocateInfo allocate{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = pool_.get(),
      .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vk.AllocateCommandBuffers(vk.find.device, &allocate, &commands),
        "vkAllocateCommandBuffers");

  // An image can be acquired again while its last frame is still on the device.
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  check(vk.BeginCommandBuffer(commands, &begin), "vkBeginCommandBuffer");
  const VkImageMemoryBarrier2 barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
      .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
      .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
      .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
      .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                    .imageMemoryBarrierCount = 1,
                                    .pImageMemoryBarriers = &barrier};
  vk.CmdPipelineBarrier2(commands, &dependency);
  check(vk.EndCommandBuffer(commands), "vkEndCommandBuffer");
  return commands;
}

/// It never waits: the runtime's limit on frames in flight is what bounds their number.
Swapchain::Frame& Swapchain::free_frame() {
  const DeviceFunctions& vk = device_.vk;
  for (Frame& frame : frames_) {
    const VkResult status = vk.GetFenceStatus(vk.find.device, frame.free.get());
    check(status, "vkGetFenceStatus");
    if (status == VK_SUCCESS) return frame;
  }
  const VkFenceCreateInfo signalled{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                    .flags = VK_FENCE_CREATE_SIGNALED_BIT};
  return frames_.emplace_back(
      create_binary_semaphore(vk),
      create(vk.find.device, vk.CreateFence, vk.DestroyFence, signalled, "vkCreateFence"));
}

bool Swapchain::wait_for_presents() const {
  return std::ranges::all_of(frames_, [&](const Frame& frame) {
    VkFence fence = frame.free.get();
    return device_.vk.WaitForFences(device_.handle.get(), 1, &fence, VK_TRUE, kPresentPatienceNs) ==
           VK_SUCCESS;
  });
}

}  // namespace halyard::vulkan
