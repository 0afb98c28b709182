#pragma once

#include <array>
#include <vector>

#include "backends/vulkan/functions.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/format.hpp"

namespace halyard::vulkan {

/// The texture formats of one physical device.
class Formats {
 public:
  Formats() = default;
  Formats(const InstanceFunctions& vk, VkPhysicalDevice device);

  /// What holds a Format on this device. It may have more depth, or an aspect that goes unused.
  VkFormat native(Format format) const { return native_[static_cast<std::size_t>(format)]; }
  const std::vector<HalyardFormatSupport>& available() const { return available_; }

 private:
  std::array<VkFormat, kFormatCount> native_{};
  std::vector<HalyardFormatSupport> available_;
};

VkFormat native_format(VertexFormat format);
/// The Format that it is the first choice for, or `none`.
Format format_of(VkFormat native);

VkImageAspectFlags aspects_of(Format format);
VkImageAspectFlags aspects_of(VkFormat format);
/// For HALYARD_FORMAT_SAMPLED, _TARGET and _STORAGE.
VkImageUsageFlags image_usage(Format format, std::uint32_t usage);

inline constexpr VkImageUsageFlags kCopyUsage =
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

}  // namespace halyard::vulkan
