#pragma once

#include <compare>
#include <cstdint>

#include "halyard/sampler.hpp"
#include "halyard/texture.hpp"
#include "rules/caps.hpp"

/// The rules for creating textures, views and samplers.
namespace halyard::webgpu {

inline bool is_transient(WGPUTextureUsage usage) {
  return (usage & WGPUTextureUsage_TransientAttachment) != 0;
}

struct TextureInfo {
  TextureShape shape;  ///< Its dimension is d1, d2, d2_array or d3.
  WGPUTextureUsage usage = 0;

  bool is_3d() const { return shape.dimension == Dimension::d3; }
  std::uint32_t layers() const { return is_3d() ? 1 : shape.size.depth; }
  Extent size_at(std::uint32_t mip) const;
  TextureUsage native_usage() const;
};

/// Mip levels, layers and aspects. The default is all of any resource.
struct Part {
  std::uint32_t first_mip = 0;
  std::uint32_t mips = kAll;
  std::uint32_t first_layer = 0;
  std::uint32_t layers = kAll;
  Aspect aspect = Aspect::all;  ///< It is `all` whenever that is all that the format has.

  bool overlaps(const Part& other) const;
  ViewDesc native(Format format = Format::none, Swizzle swizzle = {}) const {
    return {first_mip, mips, first_layer, layers, aspect, format, swizzle};
  }
  auto operator<=>(const Part&) const = default;
};

struct ViewInfo {
  Format format = Format::none;  ///< That of the texture, for one aspect of it too.
  Dimension dimension = Dimension::d2;
  WGPUTextureUsage usage = 0;
  Part part;
  Swizzle swizzle{};

  bool is_swizzled() const { return swizzle != Swizzle{}; }
  /// Whether shaders and copies see depth in it, or stencil.
  bool has_depth() const { return info_of(format).depth && part.aspect != Aspect::stencil; }
  bool has_stencil() const { return info_of(format).stencil && part.aspect != Aspect::depth; }
  /// Never zero, and equal for two views of a texture only if they differ at most in how they are
  /// swizzled. No command takes a swizzled view, other than in a bind group.
  std::uint64_t packed() const;
};

TextureInfo check_texture(const WGPUTextureDescriptor& descriptor, const Caps& caps);

/// Resolves the counts that are "undefined", and checks that the texture has the part.
Part check_part(const TextureInfo& texture, const WGPUImageSubresourceRange& range);

ViewInfo check_view(const TextureInfo& texture, const WGPUTextureViewDescriptor& descriptor,
                    const Caps& caps);

SamplerDesc check_sampler(const WGPUSamplerDescriptor& descriptor, const Caps& caps);

}  // namespace halyard::webgpu
