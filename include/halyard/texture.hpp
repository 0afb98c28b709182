#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "halyard/bytes.hpp"
#include "halyard/export.h"
#include "halyard/format.hpp"
#include "halyard/handle.hpp"

namespace halyard {

namespace detail {
struct TextureState;
}

/// As a number of mips, layers or texels: all that are left.
inline constexpr std::uint32_t kAll = UINT32_MAX;

/// In texels. `depth` counts the slices of a 3D texture and the layers of any other, six to a cube
/// in the order +X, -X, +Y, -Y, +Z, -Z.
struct Extent {
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::uint32_t depth = 1;

  bool operator==(const Extent&) const = default;
};

/// Row 0 is on top.
struct Origin {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;
};

/// What a texture is for, beside copies, which any texture takes. Drivers compress better what has
/// fewer uses.
enum class TextureUsage : std::uint8_t {
  usual = 0,  ///< `sampled` and `target`, as far as the device has them for such a texture.
  sampled = 1,
  target = 2,  ///< Of a render pass.
  storage = 4,
};

constexpr TextureUsage operator|(TextureUsage a, TextureUsage b) {
  return static_cast<TextureUsage>(static_cast<std::uint8_t>(a) | static_cast<std::uint8_t>(b));
}
constexpr bool includes(TextureUsage all, TextureUsage some) { return (all | some) == all; }

/// What a texture has in common with the slots that it fits.
struct TextureShape {
  Format format = Format::none;
  Extent size{};
  Dimension dimension = Dimension::d2;
  std::uint32_t mips = 1;     ///< kAll goes down to one texel.
  std::uint32_t samples = 1;  ///< More need a 2D target with one mip.

  bool operator==(const TextureShape&) const = default;
};

struct TextureDesc {
  std::string_view label{};  ///< Shown in errors and in graphics debuggers.
  Format format = Format::none;
  Extent size{};
  Dimension dimension = Dimension::d2;
  std::uint32_t mips = 1;
  std::uint32_t samples = 1;
  TextureUsage usage = TextureUsage::usual;
  /// Whole mips from the first on, each with all of its layers and no gaps. The rest read as zero.
  Bytes data{};
};

/// Which of a format's parts is meant. Shaders and copies to or from a buffer take one at a time;
/// for them, `all` of a format with both means its depth.
enum class Aspect : std::uint8_t { all, depth, stencil };

/// Counted from the start of what the view is taken from.
struct ViewDesc {
  std::uint32_t first_mip = 0;
  std::uint32_t mips = kAll;
  std::uint32_t first_layer = 0;  ///< A 3D texture has one layer.
  std::uint32_t layers = kAll;
  Aspect aspect = Aspect::all;

  bool operator==(const ViewDesc&) const = default;
};

class TextureView;

/// Texels of one device, in a shape that never changes. Needs capability::graphics. Work on
/// textures runs on Queue::main.
class HALYARD_API Texture : public detail::Handle<detail::TextureState> {
 public:
  std::string_view label() const;
  /// With its number of mips in place of kAll.
  const TextureShape& shape() const;
  /// Never TextureUsage::usual, unless it serves only in copies.
  TextureUsage usage() const;

  // The same as on `TextureView(texture)`.
  TextureView view(const ViewDesc& desc) const;
  TextureView mip(std::uint32_t index) const;
  TextureView layer(std::uint32_t index) const;
};

/// Mips and layers that a command can use: of a Texture, which it keeps alive, or of a Graph's slot
/// or transient. It is a cheap value, as a Range is, and a default-constructed one is empty.
///
/// A view has no dimension of its own. A shader sees it as its binding declares: one layer as 2D,
/// six of a cube texture as a cube, any number as an array.
class HALYARD_API TextureView {
 public:
  TextureView() = default;
  TextureView(Texture texture);

  /// A part of this view. One that reaches outside it is reported when it is used.
  TextureView view(const ViewDesc& desc) const;
  TextureView mip(std::uint32_t index) const { return view({.first_mip = index, .mips = 1}); }
  TextureView layer(std::uint32_t index) const { return view({.first_layer = index, .layers = 1}); }

  explicit operator bool() const { return texture_ || graph_ != 0; }

 private:
  friend struct detail::Internals;

  Texture texture_;
  std::uint64_t graph_ = 0;
  std::uint32_t local_ = 0;
  ViewDesc part_{.mips = 0, .layers = 0};  ///< In the whole texture, and never kAll.
  /// Set by a view that did not fit. `part_` is then as it was asked for.
  bool overran_ = false;
};

/// A box in a view's first mip, and how its texels lie in a buffer or in the host's memory. In a
/// compressed texture it is made of whole blocks, except at the mip's edge, and a row is one of
/// blocks.
struct TexelCopyDesc {
  std::string_view label{};
  Origin origin{};  ///< `z` counts from the view's first layer.
  Extent size{kAll, kAll, kAll};
  /// Bytes from one row's start to the next one's; zero leaves no gap. In a buffer it is a multiple
  /// of the block size, as the range's offset is (and of 4, with depth or stencil).
  std::uint32_t row_pitch = 0;
  std::uint32_t rows_per_image = 0;  ///< From one layer or slice to the next; zero leaves no gap.
};

/// A box in the first mips of two views, which have the same format and number of samples. With
/// depth, stencil or several samples it covers whole layers.
struct TextureCopyDesc {
  std::string_view label{};
  Origin from{};
  Origin to{};
  Extent size{kAll, kAll, kAll};  ///< kAll reaches to the source's edge.
};

}  // namespace halyard
