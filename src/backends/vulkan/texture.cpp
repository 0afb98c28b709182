#include "backends/vulkan/texture.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "backends/vulkan/device.hpp"
#include "halyard/texture.hpp"
#include "halyard/vulkan.hpp"

namespace halyard::vulkan {
namespace {

struct Arrangement {
  VkImageType image;
  VkImageViewType view;
  bool is_of_cubes = false;
};

/// By Dimension.
constexpr std::array<Arrangement, 6> kArrangements{{
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D},
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, true},
    {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, true},
    {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
    {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D},
}};

/// By HALYARD_TEXTURE_*. A texture rests as it is likeliest to be used next.
std::array<VkImageLayout, HALYARD_TEXTURE_COPY_TO + 1> layouts_for(std::uint32_t usage) {
  const VkImageLayout shader = (usage & HALYARD_FORMAT_STORAGE) != 0
                                   ? VK_IMAGE_LAYOUT_GENERAL
                                   : VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
  VkImageLayout resting = shader;
  if (usage == HALYARD_FORMAT_TARGET) resting = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
  if (usage == 0) resting = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  return {resting,
          VK_IMAGE_LAYOUT_UNDEFINED,
          shader,
          VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
          VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
          VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
}

/// Any square array of six layers or more may be seen as cubes, unless an application made it.
bool can_hold_cubes(const HalyardTextureDesc& desc) {
  if (static_cast<Dimension>(desc.dimension) != Dimension::d2_array) {
    return kArrangements[desc.dimension].is_of_cubes;
  }
  return desc.native == nullptr && desc.size[0] == desc.size[1] && desc.size[2] >= 6;
}

/// The device's limits are promised only for some combinations of type, format and usage.
void check_supported(const Device& device, const VkImageCreateInfo& info) {
  VkImageFormatProperties most{};
  const VkResult result = device.instance.vk.GetPhysicalDeviceImageFormatProperties(
      device.adapter.handle, info.format, info.imageType, info.tiling, info.usage, info.flags,
      &most);
  const auto refuse = [](const std::string& what) {
    throw Failure(HALYARD_UNSUPPORTED,
                  "the device has no texture of that format, dimension and usage" + what);
  };
  if (result == VK_ERROR_FORMAT_NOT_SUPPORTED) refuse("");
  check(result, "vkGetPhysicalDeviceImageFormatProperties");

  const auto at_most = [&](std::uint32_t value, std::uint32_t limit, const char* unit) {
    if (value > limit) refuse(" with more than " + std::to_string(limit) + " " + unit);
  };
  at_most(info.extent.width, most.maxExtent.width, "columns");
  at_most(info.extent.height, most.maxExtent.height, "rows");
  at_most(info.extent.depth, most.maxExtent.depth, "slices");
  at_most(info.arrayLayers, most.maxArrayLayers, "layers");
  at_most(info.mipLevels, most.maxMipLevels, "mips");
  if ((most.sampleCounts & info.samples) == 0) {
    refuse(" with " + std::to_string(info.samples) + " samples");
  }
}

}  // namespace

Texture::Texture(const Device& device, const HalyardTextureDesc& desc, VkImage image,
                 Arrival* arrival)
    : handle_(image),
      arrival_(arrival),
      format_(static_cast<Format>(desc.format)),
      native_format_(device.adapter.formats.native(format_)),
      native_aspects_(aspects_of(native_format_)),
      shape_{desc.format, desc.size[0], desc.size[1], desc.size[2]},
      is_3d_(static_cast<Dimension>(desc.dimension) == Dimension::d3),
      holds_cubes_(can_hold_cubes(desc)),
      layouts_(layouts_for(desc.usage)) {}

Texture::Texture(const Device& device, const HalyardTextureDesc& desc)
    : Texture(device, desc, VK_NULL_HANDLE, nullptr) {
  if (desc.native != nullptr) {
    adopt(*static_cast<const ExternalImage*>(desc.native), desc.usage);
    return;
  }
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = kArrangements[desc.dimension].image,
                         .format = native_format_,
                         .extent = {desc.size[0], desc.size[1], is_3d_ ? desc.size[2] : 1},
                         .mipLevels = desc.mips,
                         .arrayLayers = is_3d_ ? 1 : desc.size[2],
                         .samples = static_cast<VkSampleCountFlagBits>(desc.samples),
                         .tiling = VK_IMAGE_TILING_OPTIMAL,
                         .usage = kCopyUsage | image_usage(format_, desc.usage)};
  if (is_3d_ && (desc.usage & HALYARD_FORMAT_TARGET) != 0) {
    info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
  }
  if (holds_cubes_) info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  // With the list, drivers can go on compressing the image.
  const std::array formats{native_format_,
                           device.adapter.formats.native(static_cast<Format>(desc.view_format))};
  const VkImageFormatListCreateInfo list{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
                                         .viewFormatCount = formats.size(),
                                         .pViewFormats = formats.data()};
  if (desc.view_format != 0) {
    info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    info.pNext = &list;
  }
  check_supported(device, info);

  const VmaAllocationCreateInfo wanted{.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE,
                                       .requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  VmaAllocation memory = nullptr;
  VmaAllocationInfo made{};
  device.check_allocation(
      vmaCreateImage(device.allocator.get(), &info, &wanted, &handle_, &memory, &made),
      "vmaCreateImage");
  owner_ = {memory, {device.allocator.get(), handle_}};
  memory_size_ = made.size;
  heap_ = device.heap_of(made);
  device.set_label(VK_OBJECT_TYPE_IMAGE, handle_, desc.label);
}

void Texture::adopt(const ExternalImage& external, std::uint32_t usage) {
  if (external.format != native_format_) {
    throw Failure(HALYARD_UNSUPPORTED, "on this device its format is held in the VkFormat " +
                                           std::to_string(native_format_) + ", not " +
                                           std::to_string(external.format));
  }
  handle_ = external.image;
  external_owner_ = external.owner;
  // It may serve only as the destination of copies.
  if (usage == 0) layouts_[HALYARD_TEXTURE_RESTING] = VK_IMAGE_LAYOUT_GENERAL;
}

VkOffset3D Texture::far_corner(std::uint32_t mip) const {
  const auto [format, width, height, depth] = shape_;
  const auto halved = [&](std::uint32_t side) {
    return static_cast<std::int32_t>(std::max(side >> mip, 1U));
  };
  return {halved(width), halved(height), is_3d_ ? halved(depth) : 1};
}

VkImageAspectFlags Texture::aspects(std::uint32_t aspect) const {
  switch (static_cast<Aspect>(aspect)) {
    case Aspect::depth: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case Aspect::stencil: return VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return aspects_of(format_);
  }
}

VkImageSubresourceRange Texture::range(const HalyardSubresources& part) const {
  // Since VK_KHR_maintenance9, one layer of a 3D target can mean only its first slice.
  return {native_aspects_, part.first_mip, part.mips, part.first_layer,
          is_3d_ ? VK_REMAINING_ARRAY_LAYERS : part.layers};
}

View::View(const Device& device, const HalyardViewDesc& desc) : texture_(from_abi(desc.texture)) {
  if (kArrangements[desc.dimension].is_of_cubes && !texture_.holds_cubes()) {
    throw Failure(
        HALYARD_UNSUPPORTED,
        "an adopted 2D array cannot be seen as cubes; adopt the image with a cube dimension");
  }
  const Format format = desc.format != 0 ? static_cast<Format>(desc.format) : texture_.format();
  if ((desc.usage & HALYARD_FORMAT_SAMPLED) != 0) {
    SampledShapes::Shape shape = texture_.shape();
    shape[0] = std::to_underlying(format);
    device.sampled_shapes.admit(shape, device.adapter.set_limits);
  }
  const VkImageViewUsageCreateInfo usage{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                         .usage = image_usage(texture_.format(), desc.usage)};
  const HalyardSubresources& part = desc.part;
  static_assert(std::to_underlying(Channel::a) == VK_COMPONENT_SWIZZLE_A);
  const auto channel = [&](std::size_t index) {
    return static_cast<VkComponentSwizzle>(desc.swizzle[index]);
  };
  const VkImageViewCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .pNext = &usage,
      .image = texture_.handle(),
      .viewType = kArrangements[desc.dimension].view,
      .format = device.adapter.formats.native(format),
      .components = {channel(0), channel(1), channel(2), channel(3)},
      .subresourceRange = {desc.usage == HALYARD_FORMAT_TARGET
                               ? aspects_of(texture_.native_format())
                               : texture_.aspects(desc.aspect),
                           part.first_mip, part.mips, part.first_layer, part.layers}};
  range_ = info.subresourceRange;
  handle_ = create(device.handle.get(), device.vk.CreateImageView, device.vk.DestroyImageView, info,
                   "vkCreateImageView");
}

}  // namespace halyard::vulkan
