#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "halyard/bytes.hpp"
#include "halyard/error.hpp"
#include "halyard/export.h"
#include "halyard/format.hpp"
#include "halyard/handle.hpp"

/// Textures, views and copy regions.
namespace halyard {

namespace detail {
struct TextureState;
}

/// A count of mip levels, layers or texels that means "all the remaining ones".
inline constexpr std::uint32_t kAll = UINT32_MAX;

/// A size in texels. `depth` counts the slices of a 3D texture, or the layers of any other. A cube
/// has six layers, in the order +X, -X, +Y, -Y, +Z, -Z.
struct Extent {
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::uint32_t depth = 1;

  bool operator==(const Extent&) const = default;
};

/// A position in texels. Row 0 is at the top.
struct Origin {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;
};

/// Flags for how a texture is used. Every texture supports copies. Drivers can compress a texture
/// better if it has fewer usages.
enum class TextureUsage : std::uint8_t {
  usual = 0,  ///< `sampled` and `target`, where the device supports them for the texture.
  sampled = 1,
  target = 2,  ///< A render pass attachment.
  storage = 4,
};

/// Combines usage flags.
constexpr TextureUsage operator|(TextureUsage a, TextureUsage b) {
  return static_cast<TextureUsage>(static_cast<std::uint8_t>(a) | static_cast<std::uint8_t>(b));
}
/// Whether `all` has every flag in `some`.
constexpr bool includes(TextureUsage all, TextureUsage some) { return (all | some) == all; }

/// The properties in which a texture must match a TextureSlot.
struct TextureShape {
  Format format = Format::none;
  Extent size{};
  Dimension dimension = Dimension::d2;
  std::uint32_t mips = 1;     ///< kAll means a full mip chain.
  std::uint32_t samples = 1;  ///< Multisampling needs a 2D render target with one mip level.
  /// A second format that views may have, which must be `srgb_counterpart(format)`. Needs
  /// capability::view_formats. A slot that has none accepts a texture that has one.
  Format view_format = Format::none;

  bool operator==(const TextureShape&) const = default;
};

/// Options for Device::create_texture. See TextureShape for `mips`, `samples` and `view_format`.
struct TextureDesc {
  std::string_view label{};  ///< Shown in errors and in graphics debuggers.
  Format format = Format::none;
  Extent size{};
  Dimension dimension = Dimension::d2;
  std::uint32_t mips = 1;
  std::uint32_t samples = 1;
  TextureUsage usage = TextureUsage::usual;
  /// Initial contents: whole mip levels from level 0, each with all its layers, tightly packed. The
  /// remaining levels read as zero.
  Bytes data{};
  Format view_format = Format::none;
};

/// The part of a depth-stencil format to use. Shaders and buffer copies use one aspect at a time,
/// and for them `all` means depth if the format has both.
enum class Aspect : std::uint8_t { all, depth, stencil };

/// Where one channel of a sampled texel comes from.
enum class Channel : std::uint8_t { same, zero, one, r, g, b, a };
using Swizzle = std::array<Channel, 4>;  ///< For red, green, blue and alpha.

/// A subresource range, relative to the texture or view that it is taken from.
struct ViewDesc {
  std::uint32_t first_mip = 0;
  std::uint32_t mips = kAll;
  std::uint32_t first_layer = 0;  ///< A 3D texture has one layer.
  std::uint32_t layers = kAll;
  Aspect aspect = Aspect::all;
  /// The format in which shaders and passes see the texels: the texture's own, or its
  /// `view_format`. Format::none keeps that of the texture or view. Copies ignore it.
  Format format = Format::none;
  /// Applies only where the view is sampled, and needs capability::view_swizzle. The default keeps
  /// that of the view, and any other replaces it.
  Swizzle swizzle{};

  bool operator==(const ViewDesc&) const = default;
};

class TextureView;

/// A texture with a fixed shape, on one device. Needs capability::graphics. All work on textures
/// runs on Queue::main.
class HALYARD_API Texture : public detail::Handle<detail::TextureState> {
 public:
  std::string_view label() const;  ///< The label that it was created with.
  /// The texture's shape, with kAll resolved to the actual number of mip levels.
  const TextureShape& shape() const;
  /// The resolved usage flags. This is TextureUsage::usual (zero) only for a copy-only texture.
  TextureUsage usage() const;

  TextureView view(const ViewDesc& desc) const;  ///< A view of some mip levels and layers.
  TextureView mip(std::uint32_t index) const;    ///< A view of one mip level.
  TextureView layer(std::uint32_t index) const;  ///< A view of one layer.

  /// Frees the memory as Buffer::destroy does. A Surface's textures cannot be destroyed.
  Result<> destroy() const;
};

/// Mip levels and layers for commands to use: part of a Texture, which the view keeps alive, or of
/// a Graph's slot or transient. A view is a cheap value, and is empty when default-constructed.
///
/// A view has no dimension. The shader's binding decides how it is seen: one layer as 2D, any
/// number of layers as an array, six square layers as a cube, or a multiple of six as a cube array.
/// Seeing layers of a 2D array as cubes needs capability::cube_views.
class HALYARD_API TextureView {
 public:
  TextureView() = default;
  TextureView(Texture texture);  ///< Covers the whole texture.

  /// Returns a part of this view. An out-of-bounds part is reported as an error when it is used.
  TextureView view(const ViewDesc& desc) const;
  /// Returns one mip level of this view.
  TextureView mip(std::uint32_t index) const { return view({.first_mip = index, .mips = 1}); }
  /// Returns one layer of this view.
  TextureView layer(std::uint32_t index) const { return view({.first_layer = index, .layers = 1}); }

  /// Whether the view refers to a texture.
  explicit operator bool() const { return texture_ || graph_ != 0; }

 private:
  friend struct detail::Internals;

  Texture texture_;
  std::uint64_t graph_ = 0;
  std::uint32_t local_ = 0;
  ViewDesc part_{.mips = 0, .layers = 0};  ///< Relative to the whole texture, and never kAll.
  /// Set by an out-of-bounds view. `part_` then holds the values that were requested.
  bool overran_ = false;
};

/// A region in a view's first mip level, and the layout of its texels in a buffer or host memory.
/// In a compressed texture, the region must be whole blocks except at the level's edge, and a row
/// means a row of blocks.
struct TexelCopyDesc {
  std::string_view label{};
  Origin origin{};  ///< `z` counts from the view's first layer.
  Extent size{kAll, kAll, kAll};
  /// Bytes between the starts of rows, or zero for tightly packed. In a buffer, the pitch and the
  /// range's offset must be multiples of the block size, and also of 4 for depth or stencil.
  std::uint32_t row_pitch = 0;
  std::uint32_t rows_per_image = 0;  ///< Rows per layer or slice, or zero for tightly packed.
};

/// A region to copy between the first mip levels of two views with the same sample count. For
/// depth, stencil or multisampled textures, it must cover whole layers.
///
/// The bytes are never converted. With capability::reinterpreting_copy, colour formats may differ
/// if their texels or blocks have the same size, and at most one is compressed or they differ only
/// in sRGB. A compressed block, which must be whole, then stands for one texel of the other format.
struct TextureCopyDesc {
  std::string_view label{};
  Origin from{};
  Origin to{};
  Extent size{kAll, kAll, kAll};  ///< In the source's texels. kAll extends to its edge.
};

}  // namespace halyard
