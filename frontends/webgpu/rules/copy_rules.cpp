#include "rules/copy_rules.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

Part mip_level_of(const TextureInfo& texture, const TexelPosition& at) {
  return check_part(texture, {at.aspect, at.mip, 1, 0, kAll});
}

bool copies_stencil(Format format, Aspect aspect) {
  return aspect == Aspect::stencil || format == Format::stencil8;
}

std::uint32_t block_size_of(Format format, Aspect aspect) {
  return copies_stencil(format, aspect) ? 1 : info_of(format).block_size;
}

Part check_region(const TextureInfo& texture, CopyEnd end, const TexelPosition& at,
                  const WGPUExtent3D& size) {
  const bool is_source = end == CopyEnd::source;
  require((texture.usage & (is_source ? WGPUTextureUsage_CopySrc : WGPUTextureUsage_CopyDst)) != 0,
          "the texture lacks the usage {}", is_source ? "CopySrc" : "CopyDst");
  const Part part = mip_level_of(texture, at);
  const FormatInfo& format = info_of(texture.shape.format);
  require_multiple("origin.x", at.origin.x, format.block_width);
  require_multiple("origin.y", at.origin.y, format.block_height);
  require_multiple("the copy's width", size.width, format.block_width);
  require_multiple("the copy's height", size.height, format.block_height);
  const auto rounded = [](std::uint32_t side, std::uint32_t block) {
    return (side + block - 1) / block * block;
  };
  const Extent level = texture.size_at(at.mip);
  const std::uint32_t width = rounded(level.width, format.block_width);
  const std::uint32_t height = rounded(level.height, format.block_height);
  require(fits(at.origin.x, size.width, width) && fits(at.origin.y, size.height, height) &&
              fits(at.origin.z, size.depthOrArrayLayers, level.depth),
          "{}x{}x{} texels at ({}, {}, {}) are not within mip level {}, which is {}x{}x{}",
          size.width, size.height, size.depthOrArrayLayers, at.origin.x, at.origin.y, at.origin.z,
          at.mip, width, height, level.depth);
  if (!is_color(texture.shape.format) || texture.shape.samples > 1) {
    require(size.width == width && size.height == height,
            "a copy of depth, stencil or multiple samples must cover all {}x{} texels of a layer",
            width, height);
  }
  return part;
}

/// The sizes of a copy in linear memory.
struct Footprint {
  Footprint(Format format, Aspect aspect, const WGPUExtent3D& size,
            const WGPUTexelCopyBufferLayout& layout)
      : block(block_size_of(format, aspect)),
        row(std::uint64_t{size.width} / info_of(format).block_width * block),
        rows(size.height / info_of(format).block_height),
        images(size.depthOrArrayLayers),
        pitch(layout.bytesPerRow != kAll ? layout.bytesPerRow : row),
        rows_per_image(layout.rowsPerImage != kAll ? layout.rowsPerImage : rows) {}

  /// Saturates.
  std::uint64_t bytes() const {
    if (images == 0) return 0;
    const std::uint64_t image = pitch * rows_per_image;
    if (images > 1 && image > UINT64_MAX / 2 / (images - 1)) return UINT64_MAX;
    return (image * (images - 1)) + (rows == 0 ? 0 : (pitch * (rows - 1)) + row);
  }

  std::uint32_t block;
  std::uint64_t row, rows, images, pitch, rows_per_image;
};

}  // namespace

void check_linear_copy(const TextureInfo& texture, CopyEnd end, const TexelPosition& at,
                       const WGPUExtent3D& size, const WGPUTexelCopyBufferLayout& layout,
                       std::uint64_t available, bool is_buffer) {
  const Aspect aspect = check_region(texture, end, at, size).aspect;
  const Format format = texture.shape.format;
  const FormatInfo& info = info_of(format);
  require(texture.shape.samples == 1, "a multisampled texture can only be copied to a texture");
  require(!info.depth || !info.stencil || aspect != Aspect::all,
          "a copy of {} must choose one aspect", info.name);
  if (info.depth && !copies_stencil(format, aspect)) {
    require(format == Format::depth16unorm || (info.block_size != 0 && end == CopyEnd::source),
            "the depth of {} cannot be copied {} a buffer", info.name,
            end == CopyEnd::source ? "to" : "from");
  }
  const Footprint it(format, aspect, size, layout);
  if (is_buffer) {
    require_multiple("the buffer offset", layout.offset, is_color(format) ? it.block : 4);
    if (layout.bytesPerRow != kAll) require_multiple("bytesPerRow", layout.bytesPerRow, 256);
  }
  require(layout.bytesPerRow != kAll || (it.rows <= 1 && it.images <= 1),
          "a copy of several rows needs bytesPerRow");
  require(layout.rowsPerImage != kAll || it.images <= 1,
          "a copy of several layers or slices needs rowsPerImage");
  require(it.pitch >= it.row, "bytesPerRow is {}, and a row has {} bytes", it.pitch, it.row);
  require(it.rows_per_image >= it.rows, "rowsPerImage is {}, and an image has {} rows",
          it.rows_per_image, it.rows);
  require(fits(layout.offset, it.bytes(), available),
          "the copy takes {} bytes from offset {}, and the {} has {}", it.bytes(), layout.offset,
          is_buffer ? "buffer" : "data", available);
}

void check_texture_copy(const TextureInfo& source, const TexelPosition& from,
                        const TextureInfo& destination, const TexelPosition& to,
                        const WGPUExtent3D& size, bool is_same_texture) {
  const Part read =
      within("the source", [&] { return check_region(source, CopyEnd::source, from, size); });
  const Part written = within(
      "the destination", [&] { return check_region(destination, CopyEnd::destination, to, size); });
  const Format a = source.shape.format;
  const Format b = destination.shape.format;
  require(a == b || a == srgb_counterpart(b), "{} cannot be copied to {}", name_of(a), name_of(b));
  require(source.shape.samples == destination.shape.samples,
          "the source has {} samples, and the destination has {}", source.shape.samples,
          destination.shape.samples);
  require(read.aspect == Aspect::all && written.aspect == Aspect::all,
          "a copy between textures must have all of their aspects");
  if (!is_same_texture || from.mip != to.mip) return;
  const std::uint32_t apart =
      std::max(from.origin.z, to.origin.z) - std::min(from.origin.z, to.origin.z);
  require(!source.is_3d() && apart >= size.depthOrArrayLayers,
          "the source and the destination share a layer of mip level {}", from.mip);
}

CopiedRegion copied_region(const TextureInfo& texture, const TexelPosition& at,
                           const WGPUExtent3D& size, const WGPUTexelCopyBufferLayout& layout) {
  Part part = mip_level_of(texture, at);
  Origin origin{at.origin.x, at.origin.y, at.origin.z};
  if (!texture.is_3d()) {
    part.first_layer = std::exchange(origin.z, 0);
    part.layers = size.depthOrArrayLayers;
  }
  const Extent level = texture.size_at(at.mip);
  const Footprint it(texture.shape.format, part.aspect, size, layout);
  const bool has_rows = it.rows > 1 || it.images > 1;
  return {part.native(),
          {.origin = origin,
           .size = {std::min(size.width, level.width - origin.x),
                    std::min(size.height, level.height - origin.y), size.depthOrArrayLayers},
           .row_pitch = has_rows ? static_cast<std::uint32_t>(it.pitch) : 0,
           .rows_per_image = it.images > 1 ? static_cast<std::uint32_t>(it.rows_per_image) : 0},
          it.block,
          it.bytes()};
}

}  // namespace halyard::webgpu
