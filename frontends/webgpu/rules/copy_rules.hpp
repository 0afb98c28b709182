#pragma once

#include <cstdint>

#include "rules/texture_rules.hpp"

/// The rules for copies to and from textures, and the same copies in Halyard's terms.
namespace halyard::webgpu {

/// One end of a copy: a WGPUTexelCopyTextureInfo without its texture.
struct TexelPosition {
  std::uint32_t mip;
  WGPUOrigin3D origin;
  WGPUTextureAspect aspect;
};

enum class CopyEnd : std::uint8_t { source, destination };

inline bool is_empty(const WGPUExtent3D& size) {
  return size.width == 0 || size.height == 0 || size.depthOrArrayLayers == 0;
}

/// For a copy between a texture and `available` bytes of linear memory. A buffer has stricter
/// alignments than the host's memory.
void check_linear_copy(const TextureInfo& texture, CopyEnd end, const TexelPosition& at,
                       const WGPUExtent3D& size, const WGPUTexelCopyBufferLayout& layout,
                       std::uint64_t available, bool is_buffer);

void check_texture_copy(const TextureInfo& source, const TexelPosition& from,
                        const TextureInfo& destination, const TexelPosition& to,
                        const WGPUExtent3D& size, bool is_same_texture);

/// A valid end of a copy that is not empty.
struct CopiedRegion {
  ViewDesc view;
  TexelCopyDesc texels;  ///< Blocks that hang over the edge of the mip level are cut to it.
  std::uint32_t block_size;
  std::uint64_t bytes;  ///< From the first byte of linear memory that is copied to the last.
};

/// The default layout is tightly packed.
CopiedRegion copied_region(const TextureInfo& texture, const TexelPosition& at,
                           const WGPUExtent3D& size,
                           const WGPUTexelCopyBufferLayout& layout = {0, kAll, kAll});

}  // namespace halyard::webgpu
