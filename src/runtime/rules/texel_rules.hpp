#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/rules/texture_rules.hpp"

/// Which texels a copy moves, and how they lie outside the texture.
namespace halyard::detail {

/// In a view's first mip. `origin.z` counts from the view's first layer.
struct Box {
  Origin origin;
  Extent size;

  bool is_empty() const { return size.width == 0 || size.height == 0 || size.depth == 0; }
};

/// Resolves kAll, and checks that the box is within the view and made of whole blocks.
Result<Box> box_in(const Viewed& view, Origin origin, Extent size);

/// Rows are of blocks.
struct TexelLayout {
  Box box;
  std::uint32_t block_size = 0;
  std::uint64_t row_size = 0;
  std::uint32_t rows = 0;
  std::uint64_t row_pitch = 0;
  std::uint32_t rows_per_image = 0;
  std::uint64_t size = 0;  ///< Up to the end of the last row.
};

Result<TexelLayout> texel_layout(const Viewed& view, const TexelCopyDesc& desc);

/// There is room for the texels in `size` bytes.
Result<> check_room(const TexelLayout& layout, std::uint64_t size, Name name);

/// What a device needs in order to copy a format to or from a buffer, or "".
std::string_view capability_to_copy(const FormatInfo& format, bool from_texture);

/// As texel_layout, for a copy to or from the host, which the device must support for the format.
Result<TexelLayout> layout_on_host(const Viewed& view, const TexelCopyDesc& desc, bool reading,
                                   const DeviceInfo& device);
/// The layout of one mip in TextureDesc::data.
Result<TexelLayout> layout_of_mip(const TextureShape& shape, std::uint32_t mip,
                                  const DeviceInfo& device);
/// How many mips TextureDesc::data holds.
Result<std::uint32_t> mips_in(Bytes data, const TextureShape& shape, const DeviceInfo& device);

}  // namespace halyard::detail
