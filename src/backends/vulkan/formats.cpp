#include "backends/vulkan/formats.hpp"

#include <utility>

#include "backends/vulkan/failure.hpp"

namespace halyard::vulkan {
namespace {

struct TextureFormat {
  Format format;
  std::array<VkFormat, 3> candidates;  ///< The best first.
};

constexpr auto kTextureFormats = std::to_array<TextureFormat>({
    {Format::r8unorm, {VK_FORMAT_R8_UNORM}},
    {Format::r8snorm, {VK_FORMAT_R8_SNORM}},
    {Format::r8uint, {VK_FORMAT_R8_UINT}},
    {Format::r8sint, {VK_FORMAT_R8_SINT}},
    {Format::r16unorm, {VK_FORMAT_R16_UNORM}},
    {Format::r16snorm, {VK_FORMAT_R16_SNORM}},
    {Format::r16uint, {VK_FORMAT_R16_UINT}},
    {Format::r16sint, {VK_FORMAT_R16_SINT}},
    {Format::r16float, {VK_FORMAT_R16_SFLOAT}},
    {Format::rg8unorm, {VK_FORMAT_R8G8_UNORM}},
    {Format::rg8snorm, {VK_FORMAT_R8G8_SNORM}},
    {Format::rg8uint, {VK_FORMAT_R8G8_UINT}},
    {Format::rg8sint, {VK_FORMAT_R8G8_SINT}},
    {Format::r32uint, {VK_FORMAT_R32_UINT}},
    {Format::r32sint, {VK_FORMAT_R32_SINT}},
    {Format::r32float, {VK_FORMAT_R32_SFLOAT}},
    {Format::rg16unorm, {VK_FORMAT_R16G16_UNORM}},
    {Format::rg16snorm, {VK_FORMAT_R16G16_SNORM}},
    {Format::rg16uint, {VK_FORMAT_R16G16_UINT}},
    {Format::rg16sint, {VK_FORMAT_R16G16_SINT}},
    {Format::rg16float, {VK_FORMAT_R16G16_SFLOAT}},
    {Format::rgba8unorm, {VK_FORMAT_R8G8B8A8_UNORM}},
    {Format::rgba8unorm_srgb, {VK_FORMAT_R8G8B8A8_SRGB}},
    {Format::rgba8snorm, {VK_FORMAT_R8G8B8A8_SNORM}},
    {Format::rgba8uint, {VK_FORMAT_R8G8B8A8_UINT}},
    {Format::rgba8sint, {VK_FORMAT_R8G8B8A8_SINT}},
    {Format::bgra8unorm, {VK_FORMAT_B8G8R8A8_UNORM}},
    {Format::bgra8unorm_srgb, {VK_FORMAT_B8G8R8A8_SRGB}},
    {Format::rgb9e5ufloat, {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32}},
    {Format::rgb10a2uint, {VK_FORMAT_A2B10G10R10_UINT_PACK32}},
    {Format::rgb10a2unorm, {VK_FORMAT_A2B10G10R10_UNORM_PACK32}},
    {Format::rg11b10ufloat, {VK_FORMAT_B10G11R11_UFLOAT_PACK32}},
    {Format::rg32uint, {VK_FORMAT_R32G32_UINT}},
    {Format::rg32sint, {VK_FORMAT_R32G32_SINT}},
    {Format::rg32float, {VK_FORMAT_R32G32_SFLOAT}},
    {Format::rgba16unorm, {VK_FORMAT_R16G16B16A16_UNORM}},
    {Format::rgba16snorm, {VK_FORMAT_R16G16B16A16_SNORM}},
    {Format::rgba16uint, {VK_FORMAT_R16G16B16A16_UINT}},
    {Format::rgba16sint, {VK_FORMAT_R16G16B16A16_SINT}},
    {Format::rgba16float, {VK_FORMAT_R16G16B16A16_SFLOAT}},
    {Format::rgba32uint, {VK_FORMAT_R32G32B32A32_UINT}},
    {Format::rgba32sint, {VK_FORMAT_R32G32B32A32_SINT}},
    {Format::rgba32float, {VK_FORMAT_R32G32B32A32_SFLOAT}},
    {Format::stencil8,
     {VK_FORMAT_S8_UINT, VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT}},
    {Format::depth16unorm, {VK_FORMAT_D16_UNORM}},
    {Format::depth24plus, {VK_FORMAT_X8_D24_UNORM_PACK32, VK_FORMAT_D32_SFLOAT}},
    {Format::depth24plus_stencil8, {VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT}},
    {Format::depth32float, {VK_FORMAT_D32_SFLOAT}},
    {Format::depth32float_stencil8, {VK_FORMAT_D32_SFLOAT_S8_UINT}},
    {Format::bc1_rgba_unorm, {VK_FORMAT_BC1_RGBA_UNORM_BLOCK}},
    {Format::bc1_rgba_unorm_srgb, {VK_FORMAT_BC1_RGBA_SRGB_BLOCK}},
    {Format::bc2_rgba_unorm, {VK_FORMAT_BC2_UNORM_BLOCK}},
    {Format::bc2_rgba_unorm_srgb, {VK_FORMAT_BC2_SRGB_BLOCK}},
    {Format::bc3_rgba_unorm, {VK_FORMAT_BC3_UNORM_BLOCK}},
    {Format::bc3_rgba_unorm_srgb, {VK_FORMAT_BC3_SRGB_BLOCK}},
    {Format::bc4_r_unorm, {VK_FORMAT_BC4_UNORM_BLOCK}},
    {Format::bc4_r_snorm, {VK_FORMAT_BC4_SNORM_BLOCK}},
    {Format::bc5_rg_unorm, {VK_FORMAT_BC5_UNORM_BLOCK}},
    {Format::bc5_rg_snorm, {VK_FORMAT_BC5_SNORM_BLOCK}},
    {Format::bc6h_rgb_ufloat, {VK_FORMAT_BC6H_UFLOAT_BLOCK}},
    {Format::bc6h_rgb_float, {VK_FORMAT_BC6H_SFLOAT_BLOCK}},
    {Format::bc7_rgba_unorm, {VK_FORMAT_BC7_UNORM_BLOCK}},
    {Format::bc7_rgba_unorm_srgb, {VK_FORMAT_BC7_SRGB_BLOCK}},
    {Format::etc2_rgb8unorm, {VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK}},
    {Format::etc2_rgb8unorm_srgb, {VK_FORMAT_ETC2_R8G8B8_SRGB_BLOCK}},
    {Format::etc2_rgb8a1unorm, {VK_FORMAT_ETC2_R8G8B8A1_UNORM_BLOCK}},
    {Format::etc2_rgb8a1unorm_srgb, {VK_FORMAT_ETC2_R8G8B8A1_SRGB_BLOCK}},
    {Format::etc2_rgba8unorm, {VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK}},
    {Format::etc2_rgba8unorm_srgb, {VK_FORMAT_ETC2_R8G8B8A8_SRGB_BLOCK}},
    {Format::eac_r11unorm, {VK_FORMAT_EAC_R11_UNORM_BLOCK}},
    {Format::eac_r11snorm, {VK_FORMAT_EAC_R11_SNORM_BLOCK}},
    {Format::eac_rg11unorm, {VK_FORMAT_EAC_R11G11_UNORM_BLOCK}},
    {Format::eac_rg11snorm, {VK_FORMAT_EAC_R11G11_SNORM_BLOCK}},
    {Format::astc_4x4_unorm, {VK_FORMAT_ASTC_4x4_UNORM_BLOCK}},
    {Format::astc_4x4_unorm_srgb, {VK_FORMAT_ASTC_4x4_SRGB_BLOCK}},
    {Format::astc_5x4_unorm, {VK_FORMAT_ASTC_5x4_UNORM_BLOCK}},
    {Format::astc_5x4_unorm_srgb, {VK_FORMAT_ASTC_5x4_SRGB_BLOCK}},
    {Format::astc_5x5_unorm, {VK_FORMAT_ASTC_5x5_UNORM_BLOCK}},
    {Format::astc_5x5_unorm_srgb, {VK_FORMAT_ASTC_5x5_SRGB_BLOCK}},
    {Format::astc_6x5_unorm, {VK_FORMAT_ASTC_6x5_UNORM_BLOCK}},
    {Format::astc_6x5_unorm_srgb, {VK_FORMAT_ASTC_6x5_SRGB_BLOCK}},
    {Format::astc_6x6_unorm, {VK_FORMAT_ASTC_6x6_UNORM_BLOCK}},
    {Format::astc_6x6_unorm_srgb, {VK_FORMAT_ASTC_6x6_SRGB_BLOCK}},
    {Format::astc_8x5_unorm, {VK_FORMAT_ASTC_8x5_UNORM_BLOCK}},
    {Format::astc_8x5_unorm_srgb, {VK_FORMAT_ASTC_8x5_SRGB_BLOCK}},
    {Format::astc_8x6_unorm, {VK_FORMAT_ASTC_8x6_UNORM_BLOCK}},
    {Format::astc_8x6_unorm_srgb, {VK_FORMAT_ASTC_8x6_SRGB_BLOCK}},
    {Format::astc_8x8_unorm, {VK_FORMAT_ASTC_8x8_UNORM_BLOCK}},
    {Format::astc_8x8_unorm_srgb, {VK_FORMAT_ASTC_8x8_SRGB_BLOCK}},
    {Format::astc_10x5_unorm, {VK_FORMAT_ASTC_10x5_UNORM_BLOCK}},
    {Format::astc_10x5_unorm_srgb, {VK_FORMAT_ASTC_10x5_SRGB_BLOCK}},
    {Format::astc_10x6_unorm, {VK_FORMAT_ASTC_10x6_UNORM_BLOCK}},
    {Format::astc_10x6_unorm_srgb, {VK_FORMAT_ASTC_10x6_SRGB_BLOCK}},
    {Format::astc_10x8_unorm, {VK_FORMAT_ASTC_10x8_UNORM_BLOCK}},
    {Format::astc_10x8_unorm_srgb, {VK_FORMAT_ASTC_10x8_SRGB_BLOCK}},
    {Format::astc_10x10_unorm, {VK_FORMAT_ASTC_10x10_UNORM_BLOCK}},
    {Format::astc_10x10_unorm_srgb, {VK_FORMAT_ASTC_10x10_SRGB_BLOCK}},
    {Format::astc_12x10_unorm, {VK_FORMAT_ASTC_12x10_UNORM_BLOCK}},
    {Format::astc_12x10_unorm_srgb, {VK_FORMAT_ASTC_12x10_SRGB_BLOCK}},
    {Format::astc_12x12_unorm, {VK_FORMAT_ASTC_12x12_UNORM_BLOCK}},
    {Format::astc_12x12_unorm_srgb, {VK_FORMAT_ASTC_12x12_SRGB_BLOCK}},
});
static_assert(kTextureFormats.size() == kFormatCount - 1);

/// In VertexFormat's order. Every device has them all.
constexpr auto kAttributeFormats = std::to_array<std::pair<VertexFormat, VkFormat>>({
    {VertexFormat::none, VK_FORMAT_UNDEFINED},
    {VertexFormat::uint8, VK_FORMAT_R8_UINT},
    {VertexFormat::uint8x2, VK_FORMAT_R8G8_UINT},
    {VertexFormat::uint8x4, VK_FORMAT_R8G8B8A8_UINT},
    {VertexFormat::sint8, VK_FORMAT_R8_SINT},
    {VertexFormat::sint8x2, VK_FORMAT_R8G8_SINT},
    {VertexFormat::sint8x4, VK_FORMAT_R8G8B8A8_SINT},
    {VertexFormat::unorm8, VK_FORMAT_R8_UNORM},
    {VertexFormat::unorm8x2, VK_FORMAT_R8G8_UNORM},
    {VertexFormat::unorm8x4, VK_FORMAT_R8G8B8A8_UNORM},
    {VertexFormat::snorm8, VK_FORMAT_R8_SNORM},
    {VertexFormat::snorm8x2, VK_FORMAT_R8G8_SNORM},
    {VertexFormat::snorm8x4, VK_FORMAT_R8G8B8A8_SNORM},
    {VertexFormat::uint16, VK_FORMAT_R16_UINT},
    {VertexFormat::uint16x2, VK_FORMAT_R16G16_UINT},
    {VertexFormat::uint16x4, VK_FORMAT_R16G16B16A16_UINT},
    {VertexFormat::sint16, VK_FORMAT_R16_SINT},
    {VertexFormat::sint16x2, VK_FORMAT_R16G16_SINT},
    {VertexFormat::sint16x4, VK_FORMAT_R16G16B16A16_SINT},
    {VertexFormat::unorm16, VK_FORMAT_R16_UNORM},
    {VertexFormat::unorm16x2, VK_FORMAT_R16G16_UNORM},
    {VertexFormat::unorm16x4, VK_FORMAT_R16G16B16A16_UNORM},
    {VertexFormat::snorm16, VK_FORMAT_R16_SNORM},
    {VertexFormat::snorm16x2, VK_FORMAT_R16G16_SNORM},
    {VertexFormat::snorm16x4, VK_FORMAT_R16G16B16A16_SNORM},
    {VertexFormat::float16, VK_FORMAT_R16_SFLOAT},
    {VertexFormat::float16x2, VK_FORMAT_R16G16_SFLOAT},
    {VertexFormat::float16x4, VK_FORMAT_R16G16B16A16_SFLOAT},
    {VertexFormat::float32, VK_FORMAT_R32_SFLOAT},
    {VertexFormat::float32x2, VK_FORMAT_R32G32_SFLOAT},
    {VertexFormat::float32x3, VK_FORMAT_R32G32B32_SFLOAT},
    {VertexFormat::float32x4, VK_FORMAT_R32G32B32A32_SFLOAT},
    {VertexFormat::uint32, VK_FORMAT_R32_UINT},
    {VertexFormat::uint32x2, VK_FORMAT_R32G32_UINT},
    {VertexFormat::uint32x3, VK_FORMAT_R32G32B32_UINT},
    {VertexFormat::uint32x4, VK_FORMAT_R32G32B32A32_UINT},
    {VertexFormat::sint32, VK_FORMAT_R32_SINT},
    {VertexFormat::sint32x2, VK_FORMAT_R32G32_SINT},
    {VertexFormat::sint32x3, VK_FORMAT_R32G32B32_SINT},
    {VertexFormat::sint32x4, VK_FORMAT_R32G32B32A32_SINT},
    {VertexFormat::unorm10_10_10_2, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
    {VertexFormat::unorm8x4_bgra, VK_FORMAT_B8G8R8A8_UNORM},
});
static_assert([] {
  std::size_t next = 0;
  for (const auto& row : kAttributeFormats) {
    if (std::to_underlying(row.first) != next++) return false;
  }
  return next == kVertexFormatCount;
}());

constexpr auto kFormatFeatures = std::to_array<std::pair<std::uint32_t, VkFormatFeatureFlags>>({
    {HALYARD_FORMAT_SAMPLED, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
    {HALYARD_FORMAT_TARGET, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
    {HALYARD_FORMAT_TARGET, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
    {HALYARD_FORMAT_STORAGE, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
    {HALYARD_FORMAT_FILTERABLE, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT},
    {HALYARD_FORMAT_BLENDABLE, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT},
});

constexpr std::uint32_t kUsualUses = HALYARD_FORMAT_SAMPLED | HALYARD_FORMAT_TARGET;

/// HALYARD_FORMAT_*, or none if it cannot even be copied.
std::uint32_t features_of(const InstanceFunctions& vk, VkPhysicalDevice device, Format format,
                          VkFormat native) {
  VkFormatProperties properties{};
  vk.GetPhysicalDeviceFormatProperties(device, native, &properties);
  const VkFormatFeatureFlags offered = properties.optimalTilingFeatures;
  constexpr VkFormatFeatureFlags kCopies =
      VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
  if ((offered & kCopies) != kCopies) return 0;

  std::uint32_t features = 0;
  for (const auto& [feature, flag] : kFormatFeatures) {
    if ((offered & flag) != 0) features |= feature;
  }
  const FormatInfo& info = info_of(format);
  if (info.channels == 0) features &= ~HALYARD_FORMAT_STORAGE;
  // What a stand-in says of filtering is about its depth.
  if (info.numeric != Numeric::floating) features &= ~HALYARD_FORMAT_FILTERABLE;
  constexpr VkFormatFeatureFlags kBlits =
      VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
  if (info.channels != 0 && (features & HALYARD_FORMAT_FILTERABLE) != 0 &&
      (offered & kBlits) == kBlits) {
    features |= HALYARD_FORMAT_RESIZABLE;
  }
  return features;
}

std::uint32_t samples_of(const InstanceFunctions& vk, VkPhysicalDevice device, Format format,
                         VkFormat native, std::uint32_t features) {
  if ((features & HALYARD_FORMAT_TARGET) == 0) return 0;
  VkImageFormatProperties properties{};
  const VkResult result = vk.GetPhysicalDeviceImageFormatProperties(
      device, native, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
      kCopyUsage | image_usage(format, features & kUsualUses), 0, &properties);
  if (result == VK_ERROR_FORMAT_NOT_SUPPORTED) return 1;
  check(result, "vkGetPhysicalDeviceImageFormatProperties");
  // A sample mask has 32 bits.
  return properties.sampleCounts & (VK_SAMPLE_COUNT_64_BIT - 1);
}

}  // namespace

Formats::Formats(const InstanceFunctions& vk, VkPhysicalDevice device) {
  for (const auto& [format, candidates] : kTextureFormats) {
    VkFormat& chosen = native_[std::to_underlying(format)];
    std::uint32_t features = 0;
    for (const VkFormat candidate : candidates) {
      if (candidate == VK_FORMAT_UNDEFINED) break;
      const std::uint32_t offered = features_of(vk, device, format, candidate);
      if ((offered & kUsualUses) > (features & kUsualUses)) {
        chosen = candidate;
        features = offered;
      }
    }
    if (features == 0) continue;
    available_.push_back(
        {std::to_underlying(format), features, samples_of(vk, device, format, chosen, features)});
  }
}

VkFormat native_format(VertexFormat format) {
  return kAttributeFormats[std::to_underlying(format)].second;
}

Format format_of(VkFormat native) {
  for (const auto& [format, candidates] : kTextureFormats) {
    if (candidates.front() == native) return format;
  }
  return Format::none;
}

VkImageAspectFlags aspects_of(Format format) {
  const FormatInfo& info = info_of(format);
  VkImageAspectFlags aspects = 0;
  if (info.channels > 0) aspects |= VK_IMAGE_ASPECT_COLOR_BIT;
  if (info.depth) aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
  if (info.stencil) aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  return aspects;
}

VkImageAspectFlags aspects_of(VkFormat format) {
  switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_S8_UINT: return VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
      return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
  }
}

VkImageUsageFlags image_usage(Format format, std::uint32_t usage) {
  VkImageUsageFlags flags = 0;
  if ((usage & HALYARD_FORMAT_SAMPLED) != 0) flags |= VK_IMAGE_USAGE_SAMPLED_BIT;
  if ((usage & HALYARD_FORMAT_STORAGE) != 0) flags |= VK_IMAGE_USAGE_STORAGE_BIT;
  if ((usage & HALYARD_FORMAT_TARGET) != 0) {
    flags |= info_of(format).channels > 0 ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                          : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  }
  return flags;
}

}  // namespace halyard::vulkan
