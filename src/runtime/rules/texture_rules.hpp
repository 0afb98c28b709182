#pragma once

#include <cstdint>
#include <string>

#include "halyard/device_info.hpp"
#include "halyard/texture.hpp"
#include "plan/graphics.hpp"
#include "runtime/handles/failure.hpp"

/// What a texture and a view of one must be.
namespace halyard::detail {

/// The shape with a number for its mips, if it is one that any device could have.
Result<TextureShape> complete_shape(TextureShape shape);

/// The device has the format for these uses, with this many samples.
Result<> check_support(Format format, TextureUsage usage, std::uint32_t samples,
                       const DeviceInfo& device);
/// The device can make a texture of this complete shape.
Result<> check_shape(const TextureShape& shape, TextureUsage usage, const DeviceInfo& device);
Result<> check_makes_mipmaps(Format format, const DeviceInfo& device);
/// The device can have a pass with these, which are as in PassDesc.
Result<> check_layers(std::uint32_t layers, std::uint32_t views, const DeviceInfo& device);
/// What TextureUsage::usual stands for.
TextureUsage usual_usage(const TextureShape& shape, const DeviceInfo& device);

std::string describe(const Extent& size);
std::string describe(const TextureShape& shape);

/// A view that lies within its texture.
struct Viewed {
  TextureShape shape;
  ViewDesc part;
  Name name;
  TextureUsage usage{};       ///< Those that it may be put to.
  std::uint32_t texture = 0;  ///< Its number among those of whatever holds it.

  const FormatInfo& format() const { return info_of(shape.format); }
  /// The one that a shader or a pass gets. `part.format` is `none` unless that is the second one.
  Format seen_format() const { return part.format != Format::none ? part.format : shape.format; }
  /// The one that a shader or a buffer gets: `all` only for colour.
  Aspect single_aspect() const;
  Result<> check_usage(TextureUsage needed) const;
};

Result<Viewed> check_view(const TextureView& view, const TextureShape& shape, TextureUsage usage,
                          Name name);

}  // namespace halyard::detail
