#include "backends/vulkan/transfers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "backends/vulkan/texture.hpp"

namespace halyard::vulkan {
namespace {

const HalyardTextureCopy& copy_of(const Encoder& encoder, const HalyardCommand& command) {
  return abi::Items<HalyardTextureCopy>(encoder.graphics.copies)[command.detail];
}

/// One side of a copy. Its third dimension is a 3D texture's depth, and any other's layers.
struct TextureBox {
  TextureBox(const Encoder& encoder, const HalyardTextureCopy& copy,
             const HalyardTexturePlace& place)
      : texture(encoder.texture(place.resource)),
        layers{texture.aspects(copy.aspect), place.mip, place.origin[2], copy.size[2]},
        offset{static_cast<std::int32_t>(place.origin[0]),
               static_cast<std::int32_t>(place.origin[1]), 0},
        extent{copy.size[0], copy.size[1], 1} {
    if (!texture.is_3d()) return;
    offset.z = static_cast<std::int32_t>(std::exchange(layers.baseArrayLayer, 0));
    extent.depth = std::exchange(layers.layerCount, 1);
  }

  const Texture& texture;
  VkImageSubresourceLayers layers;
  VkOffset3D offset;
  VkExtent3D extent;
};

/// Vulkan measures a buffer's rows in texels.
VkBufferImageCopy region_of(const HalyardTextureCopy& copy, const TextureBox& box,
                            VkDeviceSize offset) {
  const FormatInfo& format = info_of(box.texture.format());
  const std::uint32_t block_size =
      box.layers.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : format.block_size;
  return {.bufferOffset = offset,
          .bufferRowLength = copy.row_pitch / block_size * format.block_width,
          .bufferImageHeight = copy.rows_per_image * format.block_height,
          .imageSubresource = box.layers,
          .imageOffset = box.offset,
          .imageExtent = box.extent};
}

}  // namespace

void copy_buffer(const Encoder& encoder, const HalyardCommand& command) {
  const VkDescriptorBufferInfo from = encoder.range(command.ranges.first);
  const VkDescriptorBufferInfo to = encoder.range(command.ranges.first + 1);
  const VkBufferCopy region{from.offset, to.offset, from.range};
  encoder.vk.CmdCopyBuffer(encoder.commands, from.buffer, to.buffer, 1, &region);
  ++encoder.counters.copies;
}

/// Vulkan fills whole, aligned words only. The bytes on either side of them are copied one by one
/// from a table of all bytes.
void fill_buffer(const Encoder& encoder, const HalyardCommand& command) {
  const auto [buffer, begin, size] = encoder.range(command.ranges.first);
  const VkDeviceSize end = begin + size;
  const VkDeviceSize words_begin = std::min((begin + 3) / 4 * 4, end);
  const VkDeviceSize words_end = std::max(end / 4 * 4, words_begin);
  const auto value_from = [&, first = begin](VkDeviceSize offset) {
    return std::rotr(command.fill_value, static_cast<int>((offset - first) % 4 * 8));
  };
  if (words_begin < words_end) {
    encoder.vk.CmdFillBuffer(encoder.commands, buffer, words_begin, words_end - words_begin,
                             value_from(words_begin));
  }

  std::array<VkBufferCopy, 6> bytes{};
  std::uint32_t byte_count = 0;
  for (const auto& [from, to] : {std::pair(begin, words_begin), std::pair(words_end, end)}) {
    for (VkDeviceSize at = from; at < to; ++at)
      bytes[byte_count++] = {value_from(at) & 0xFF, at, 1};
  }
  if (byte_count > 0) {
    encoder.vk.CmdCopyBuffer(encoder.commands, encoder.device.byte_table(encoder.counters), buffer,
                             byte_count, bytes.data());
  }
  ++encoder.counters.fills;
}

void copy_to_texture(const Encoder& encoder, const HalyardCommand& command) {
  const HalyardTextureCopy& copy = copy_of(encoder, command);
  const VkDescriptorBufferInfo from = encoder.range(command.ranges.first);
  const TextureBox to(encoder, copy, copy.to);
  const VkBufferImageCopy region = region_of(copy, to, from.offset);
  encoder.vk.CmdCopyBufferToImage(encoder.commands, from.buffer, to.texture.handle(),
                                  to.texture.layout(HALYARD_TEXTURE_COPY_TO), 1, &region);
  ++encoder.counters.copies;
}

void copy_from_texture(const Encoder& encoder, const HalyardCommand& command) {
  const HalyardTextureCopy& copy = copy_of(encoder, command);
  const TextureBox from(encoder, copy, copy.from);
  const VkDescriptorBufferInfo to = encoder.range(command.ranges.first);
  const VkBufferImageCopy region = region_of(copy, from, to.offset);
  encoder.vk.CmdCopyImageToBuffer(encoder.commands, from.texture.handle(),
                                  from.texture.layout(HALYARD_TEXTURE_COPY_FROM), to.buffer, 1,
                                  &region);
  ++encoder.counters.copies;
}

void copy_texture(const Encoder& encoder, const HalyardCommand& command) {
  const HalyardTextureCopy& copy = copy_of(encoder, command);
  const TextureBox from(encoder, copy, copy.from);
  const TextureBox to(encoder, copy, copy.to);
  // Between slices and layers, the extent is the 3D side's.
  const VkImageCopy region{from.layers, from.offset, to.layers, to.offset,
                           from.texture.is_3d() ? from.extent : to.extent};
  encoder.vk.CmdCopyImage(encoder.commands, from.texture.handle(),
                          from.texture.layout(HALYARD_TEXTURE_COPY_FROM), to.texture.handle(),
                          to.texture.layout(HALYARD_TEXTURE_COPY_TO), 1, &region);
  ++encoder.counters.copies;
}

void resize_texture(const Encoder& encoder, const HalyardCommand& command) {
  const HalyardTextureCopy& copy = copy_of(encoder, command);
  const TextureBox from(encoder, copy, copy.from);
  const TextureBox to(encoder, copy, copy.to);
  const VkImageBlit region{from.layers,
                           {{}, from.texture.far_corner(copy.from.mip)},
                           to.layers,
                           {{}, to.texture.far_corner(copy.to.mip)}};
  encoder.vk.CmdBlitImage(encoder.commands, from.texture.handle(),
                          from.texture.layout(HALYARD_TEXTURE_COPY_FROM), to.texture.handle(),
                          to.texture.layout(HALYARD_TEXTURE_COPY_TO), 1, &region, VK_FILTER_LINEAR);
  ++encoder.counters.copies;
}

void clear_texture(const Encoder& encoder, const HalyardCommand& command) {
  const Texture& texture = encoder.texture(copy_of(encoder, command).to.resource);
  const VkImageLayout layout = texture.layout(HALYARD_TEXTURE_COPY_TO);
  const VkImageSubresourceRange all =
      texture.range({.mips = VK_REMAINING_MIP_LEVELS, .layers = VK_REMAINING_ARRAY_LAYERS});
  if (texture.is_color()) {
    const VkClearColorValue zero{};
    encoder.vk.CmdClearColorImage(encoder.commands, texture.handle(), layout, &zero, 1, &all);
  } else {
    const VkClearDepthStencilValue zero{};
    encoder.vk.CmdClearDepthStencilImage(encoder.commands, texture.handle(), layout, &zero, 1,
                                         &all);
  }
  ++encoder.counters.fills;
}

}  // namespace halyard::vulkan
