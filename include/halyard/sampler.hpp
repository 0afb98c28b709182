#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "halyard/handle.hpp"
#include "halyard/render_state.hpp"

namespace halyard {

namespace detail {
struct SamplerState;
}

enum class Filter : std::uint8_t { nearest, linear };

/// What lies outside a texture.
enum class AddressMode : std::uint8_t { clamp_to_edge, repeat, mirror_repeat };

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
  /// More than 1 needs all three filters linear. It is lowered to Limits::max_anisotropy.
  std::uint32_t anisotropy = 1;
  /// Makes it a comparison sampler, which passes where `reference COMPARE texel`.
  std::optional<Compare> compare{};
};

/// How shaders read textures. Samplers with the same settings share one native sampler, so making
/// one for each material does not run into a driver's limit on their number.
class Sampler : public detail::Handle<detail::SamplerState> {};

}  // namespace halyard
