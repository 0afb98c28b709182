#include "backends/vulkan/sampler.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "backends/vulkan/device.hpp"
#include "halyard/backend_failure.hpp"

namespace halyard::vulkan {
namespace {

/// By AddressMode. Filter and Compare have Vulkan's values.
constexpr std::array kAddressModes{
    VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
    VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
/// By BorderColor.
constexpr std::array kBorderColors{VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                   VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                   VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};

}  // namespace

Sampler::Sampler(const Device& device, const HalyardSamplerDesc& desc)
    : counted_(&device.samplers) {
  const VkPhysicalDeviceLimits& limits = device.adapter.support.properties.v10.limits;
  const std::uint32_t most = limits.maxSamplerAllocationCount;
  if (++*counted_ > most) {
    throw abi::Failure(HALYARD_OUT_OF_MEMORY, "the device allows only " + std::to_string(most) +
                                                  " different samplers at a time");
  }
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = static_cast<VkFilter>(desc.mag_filter),
      .minFilter = static_cast<VkFilter>(desc.min_filter),
      .mipmapMode = static_cast<VkSamplerMipmapMode>(desc.mip_filter),
      .addressModeU = kAddressModes[desc.address[0]],
      .addressModeV = kAddressModes[desc.address[1]],
      .addressModeW = kAddressModes[desc.address[2]],
      .mipLodBias = std::clamp(desc.lod_bias, -limits.maxSamplerLodBias, limits.maxSamplerLodBias),
      .anisotropyEnable = desc.anisotropy > 1,
      .maxAnisotropy = static_cast<float>(desc.anisotropy),
      .compareEnable = desc.compares != 0,
      .compareOp = static_cast<VkCompareOp>(desc.compare),
      .minLod = desc.min_lod,
      .maxLod = desc.max_lod,
      .borderColor = kBorderColors[desc.border_color]};
  handle_ = create(device.handle.get(), device.vk.CreateSampler, device.vk.DestroySampler, info,
                   "vkCreateSampler");
}

}  // namespace halyard::vulkan
