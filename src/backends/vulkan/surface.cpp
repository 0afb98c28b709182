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

/// By ColorSpace's values.
constexpr std::array kColorSpaces{
    VK_COLOR_SPACE_SRGB_NONLINEAR_KHR, VK_COLOR_SPACE_DISPLAY_P3_NONLINEAR_EXT,
    VK_COLOR_SPACE_EXTENDED_SRGB_NONLINEAR_EXT, VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT,
    VK_COLOR_SPACE_HDR10_ST2084_EXT};

// After `automatic`, AlphaMode's values are in the order of these bits.
static_assert(VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR == 1 &&
              VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR == 2 &&
              VK_COMPOSITE_ALPHA_POST_MULTIPLIED_BIT_KHR == 4 &&
              VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR == 8);

constexpr VkImageUsageFlags kSwapchainUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | kCopyUsage;

/// The lowest that is offered, as the lowest bit means "as it is".
VkSurfaceTransformFlagBitsKHR plainest(VkSurfaceTransformFlagsKHR offered) {
  return static_cast<VkSurfaceTransformFlagBitsKHR>(VkFlags{1} << std::countr_zero(offered));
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
  // Some drivers list the others even if their extension is not enabled.
  const bool has_others = std::ranges::count(device.instance.for_windows,
                                             VK_EXT_SWAPCHAIN_COLOR_SPACE_EXTENSION_NAME) != 0;
  for (const auto& [offered, native_space] : formats) {
    const auto space = static_cast<std::uint32_t>(std::ranges::find(kColorSpaces, native_space) -
                                                  kColorSpaces.begin());
    if (space >= (has_others ? kColorSpaces.size() : 1)) continue;
    for (const HalyardFormatSupport& known : device.adapter.formats.available()) {
      if (device.adapter.formats.native(static_cast<Format>(known.format)) != offered) continue;
      if (space == 0) {
        formats_.push_back(known.format);
      } else {
        other_formats_.push_back({known.format, space});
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
  std::uint32_t usage = 0;
  if ((now.supportedUsageFlags & VK_IMAGE_USAGE_SAMPLED_BIT) != 0) usage |= HALYARD_FORMAT_SAMPLED;
  if ((now.supportedUsageFlags & VK_IMAGE_USAGE_STORAGE_BIT) != 0) usage |= HALYARD_FORMAT_STORAGE;
  info = {.struct_size = info.struct_size,
          .formats = abi::array_of(formats_),
          .vsyncs = abi::array_of(vsyncs_),
          .size = {now.currentExtent.width, now.currentExtent.height},
          .min_size = {now.minImageExtent.width, now.minImageExtent.height},
          .max_size = {now.maxImageExtent.width, now.maxImageExtent.height},
          .min_textures = now.minImageCount,
          .max_textures = now.maxImageCount != 0 ? now.maxImageCount : UINT32_MAX,
          .other_formats = abi::array_of(other_formats_),
          .usage = usage,
          .alpha_modes = now.supportedCompositeAlpha << 1};
}

VkSwapchainCreateInfoKHR Surface::swapchain_info(const HalyardSwapchainDesc& desc) const {
  const VkSurfaceCapabilitiesKHR now = capabilities();
  return {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
          .surface = handle_.get(),
          .minImageCount = desc.textures,
          .imageFormat = device_.adapter.formats.native(static_cast<Format>(desc.format)),
          .imageColorSpace = kColorSpaces[desc.color_space],
          .imageExtent = {desc.size[0], desc.size[1]},
          .imageArrayLayers = 1,
          .imageUsage = kCopyUsage | image_usage(static_cast<Format>(desc.format), desc.usage),
          .preTransform = plainest(now.supportedTransforms),
          .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(1U << (desc.alpha_mode - 1)),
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
