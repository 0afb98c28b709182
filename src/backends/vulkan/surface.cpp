#include "backends/vulkan/surface.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/window_systems.hpp"
#include "halyard/format.hpp"

namespace halyard::vulkan {
namespace {

/// By Vsync's values.
constexpr std::array kPresentModes{VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                   VK_PRESENT_MODE_IMMEDIATE_KHR};

constexpr VkImageUsageFlags kSwapchainUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | kCopyUsage;

/// The lowest that is offered, as the lowest bits mean "opaque" and "as it is".
template <class Bit>
Bit plainest(VkFlags offered) {
  return static_cast<Bit>(VkFlags{1} << std::countr_zero(offered));
}

}  // namespace

Surface::Surface(const Device& device, const HalyardSurfaceDesc& desc)
    : device_(device), handle_(create_native_surface(device.instance, desc)) {
  const InstanceFunctions& vk = device.instance.vk;
  VkPhysicalDevice adapter = device.adapter.handle;
  VkBool32 reachable = VK_FALSE;
  check(vk.GetPhysicalDeviceSurfaceSupportKHR(adapter, device.queues[HALYARD_QUEUE_MAIN].family(),
                                              handle_.get(), &reachable),
        "vkGetPhysicalDeviceSurfaceSupportKHR");
  if (reachable == VK_FALSE) {
    throw Failure(HALYARD_UNSUPPORTED, "this device cannot present to that window's display");
  }
  if ((capabilities().supportedUsageFlags & kSwapchainUsage) != kSwapchainUsage) {
    throw Failure(HALYARD_UNSUPPORTED, "the window's images cannot be copied");
  }

  const auto formats = enumerate<VkSurfaceFormatKHR>(
      "vkGetPhysicalDeviceSurfaceFormatsKHR", [&](auto count, auto items) {
        return vk.GetPhysicalDeviceSurfaceFormatsKHR(adapter, handle_.get(), count, items);
      });
  for (const auto& [offered, space] : formats) {
    if (space != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) continue;
    for (const HalyardFormatSupport& known : device.adapter.formats.available()) {
      if (device.adapter.formats.native(static_cast<Format>(known.format)) == offered) {
        formats_.push_back(known.format);
      }
    }
  }
  const auto modes = enumerate<VkPresentModeKHR>(
      "vkGetPhysicalDeviceSurfacePresentModesKHR", [&](auto count, auto items) {
        return vk.GetPhysicalDeviceSurfacePresentModesKHR(adapter, handle_.get(), count, items);
      });
  for (std::uint32_t vsync = 0; vsync < kPresentModes.size(); ++vsync) {
    if (std::ranges::count(modes, kPresentModes[vsync]) != 0) vsyncs_.push_back(vsync);
  }
}

void Surface::describe(HalyardSurfaceInfo& info) const {
  const VkSurfaceCapabilitiesKHR now = capabilities();
  info = {.struct_size = info.struct_size,
          .formats = abi::array_of(formats_),
          .vsyncs = abi::array_of(vsyncs_),
          .size = {now.currentExtent.width, now.currentExtent.height},
          .min_size = {now.minImageExtent.width, now.minImageExtent.height},
          .max_size = {now.maxImageExtent.width, now.maxImageExtent.height},
          .min_textures = now.minImageCount,
          .max_textures = now.maxImageCount != 0 ? now.maxImageCount : UINT32_MAX};
}

VkSwapchainCreateInfoKHR Surface::swapchain_info(const HalyardSwapchainDesc& desc) const {
  const VkSurfaceCapabilitiesKHR now = capabilities();
  return {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
          .surface = handle_.get(),
          .minImageCount = desc.textures,
          .imageFormat = device_.adapter.formats.native(static_cast<Format>(desc.format)),
          .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
          .imageExtent = {desc.size[0], desc.size[1]},
          .imageArrayLayers = 1,
          .imageUsage = kSwapchainUsage,
          .preTransform = plainest<VkSurfaceTransformFlagBitsKHR>(now.supportedTransforms),
          .compositeAlpha = plainest<VkCompositeAlphaFlagBitsKHR>(now.supportedCompositeAlpha),
          .presentMode = kPresentModes[desc.vsync],
          // Hidden pixels must be drawn too, as a texture can be read back.
          .clipped = VK_FALSE};
}

VkSurfaceCapabilitiesKHR Surface::capabilities() const {
  VkSurfaceCapabilitiesKHR now{};
  check(device_.instance.vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(device_.adapter.handle,
                                                                    handle_.get(), &now),
        "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
  return now;
}

}  // namespace halyard::vulkan
