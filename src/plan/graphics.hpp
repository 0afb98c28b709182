#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "halyard/backend_graphics.h"
#include "halyard/texture.hpp"

namespace halyard::plan {

/// Those that mips and layers are counted in: a 3D texture has one.
constexpr std::uint32_t layers_of(const TextureShape& shape) {
  return shape.dimension == Dimension::d3 ? 1 : shape.size.depth;
}

/// For hazards, a texture is this many bytes: one for each layer, mip after mip.
constexpr std::uint32_t subresources_of(const TextureShape& shape) {
  return shape.mips * layers_of(shape);
}

/// Its depth counts slices, or else all of the layers.
inline halyard::Extent size_of_mip(const TextureShape& shape, std::uint32_t mip) {
  const auto halved = [&](std::uint32_t side) { return std::max(side >> mip, 1U); };
  const auto [width, height, depth] = shape.size;
  return {halved(width), halved(height), shape.dimension == Dimension::d3 ? halved(depth) : depth};
}

/// Those that cover a side of so many texels, which is at least one.
constexpr std::uint32_t blocks_in(std::uint32_t texels, std::uint32_t block_side) {
  return ((texels - 1) / block_side) + 1;
}

/// Without the padding that drivers add.
inline std::uint64_t texel_bytes_of(const TextureShape& shape) {
  const FormatInfo& format = info_of(shape.format);
  const std::uint64_t block =
      (format.depth && format.block_size == 0 ? 3 : format.block_size) + (format.stencil ? 1 : 0);
  std::uint64_t blocks = 0;
  for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
    const auto [width, height, depth] = size_of_mip(shape, mip);
    blocks += std::uint64_t{blocks_in(width, format.block_width)} *
              blocks_in(height, format.block_height) * depth;
  }
  return blocks * block * shape.samples;
}

/// A resource that is a texture.
struct Texture {
  std::uint32_t resource = 0;
  TextureShape shape{};
  TextureUsage usage{};  ///< All that commands make of it.
  bool is_new = false;   ///< Nothing has been submitted that uses it.
  bool makes_mipmaps = false;
};

/// Transient textures that agree in this can take each other's place.
using TextureKind = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, Format, Dimension,
                               std::uint32_t, std::uint32_t, Format, TextureUsage>;

constexpr TextureKind kind_of(const Texture& texture) {
  const auto& [format, size, dimension, mips, samples, view_format] = texture.shape;
  return {size.width, size.height, size.depth,  format,       dimension,
          mips,       samples,     view_format, texture.usage};
}

/// What commands' details count in. See HalyardGraphicsPlan.
struct Graphics {
  std::vector<Texture> textures;
  std::vector<HalyardPass> passes;
  std::vector<HalyardAttachment> attachments;
  std::vector<HalyardDraw> draws;
  std::vector<const HalyardRenderState*> states;
  std::vector<HalyardDrawSettings> settings;
  std::vector<HalyardTextureCopy> copies;
  /// Their commands' numbers. Like textures, they need the main queue.
  std::vector<std::uint32_t> timestamps;

  /// Calls `visit` with each array of all of its arguments in turn.
  template <class Visit, class... Each>
  static void for_each_array(Visit visit, Each&... each) {
    visit(each.textures...);
    visit(each.passes...);
    visit(each.attachments...);
    visit(each.draws...);
    visit(each.states...);
    visit(each.settings...);
    visit(each.copies...);
    visit(each.timestamps...);
  }
};

constexpr bool is_draw(std::uint32_t kind) {
  return kind == HALYARD_COMMAND_DRAW || kind == HALYARD_COMMAND_DRAW_MESH;
}

/// Such a command has no uses of its own, and goes wherever the start of its pass does.
constexpr bool follows_pass(std::uint32_t kind) {
  return is_draw(kind) || kind == HALYARD_COMMAND_END_PASS ||
         kind == HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY ||
         kind == HALYARD_COMMAND_END_OCCLUSION_QUERY;
}

/// Nothing stays bound across such a command.
constexpr bool unbinds(std::uint32_t kind) {
  return kind == HALYARD_COMMAND_BEGIN_PASS || kind == HALYARD_COMMAND_END_PASS;
}

}  // namespace halyard::plan
