#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "halyard/handle.hpp"
#include "halyard/render_state.hpp"

/// Texture samplers.
namespace halyard {

namespace detail {
struct SamplerState;
}

/// How texels, or mip levels, are interpolated.
enum class Filter : std::uint8_t { nearest, linear };

/// How texture coordinates outside the texture are handled. `clamp_to_border` needs
/// capability::border_color.
enum class AddressMode : std::uint8_t { clamp_to_edge, repeat, mirror_repeat, clamp_to_border };

/// What AddressMode::clamp_to_border reads outside a texture. As a depth, white is 1 and black is
/// 0.
enum class BorderColor : std::uint8_t { transparent_black, opaque_black, opaque_white };

/// Options for Device::create_sampler.
struct SamplerDesc {
  std::string_view label{};
  Filter mag_filter = Filter::nearest;
  Filter min_filter = Filter::nearest;
  Filter mip_filter = Filter::nearest;
  AddressMode address_u = AddressMode::clamp_to_edge;
  AddressMode address_v = AddressMode::clamp_to_edge;
  AddressMode address_w = AddressMode::clamp_to_edge;
  float min_lod = 0;
  float max_lod = 32;
  /// Values above 1 need all three filters to be linear. Clamped to Limits::max_anisotropy.
  std::uint32_t anisotropy = 1;
  /// If set, this is a comparison sampler, which passes where `reference COMPARE texel` is true.
  std::optional<Compare> compare{};
  /// A sampler with a border cannot be bound with integers or stencil.
  BorderColor border_color = BorderColor::transparent_black;
  /// Added to the level of detail, before `min_lod` and `max_lod` apply. A non-zero value needs
  /// capability::lod_bias. It is clamped to the device's range, which is at least -2 to 2.
  float lod_bias = 0;
};

/// A texture sampler. Samplers with the same settings share one native sampler, so creating one per
/// material does not exhaust the driver's sampler limit.
class Sampler : public detail::Handle<detail::SamplerState> {};

}  // namespace halyard
