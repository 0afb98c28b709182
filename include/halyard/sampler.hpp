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

/// How texture coordinates outside the texture are handled.
enum class AddressMode : std::uint8_t { clamp_to_edge, repeat, mirror_repeat };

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
};

/// A texture sampler. Samplers with the same settings share one native sampler, so creating one per
/// material does not exhaust the driver's sampler limit.
class Sampler : public detail::Handle<detail::SamplerState> {};

}  // namespace halyard
