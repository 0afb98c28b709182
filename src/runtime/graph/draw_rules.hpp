#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "halyard/render_pass.hpp"
#include "runtime/graph/open_pass.hpp"

/// What both ways of adding a draw ask of it.
namespace halyard::detail {

inline bool suits_pass(const RenderPipelineState& pipeline, const OpenPass& pass) {
  const bool writes = pipeline.state.depth_write != 0 || pipeline.state.stencil_masks[1] != 0;
  return pipeline.targets == pass.targets && !(writes && pass.read_only);
}

/// The bytes that hold `first + count` items, the last of which is read up to `reach`.
constexpr std::uint64_t reach_of(std::uint64_t first, std::uint64_t count, std::uint32_t stride,
                                 std::uint32_t reach) {
  return count == 0 ? 0 : ((first + count - 1) * stride) + reach;
}

/// Zero for a format that is unknown.
constexpr std::uint32_t size_of_index(IndexFormat format) {
  if (format == IndexFormat::uint32) return 4;
  return format == IndexFormat::uint16 ? 2 : 0;
}

inline bool has_groups(const DrawDesc& desc) {
  return desc.groups.x != 1 || desc.groups.y != 1 || desc.groups.z != 1;
}

/// Whether any of what goes into HalyardDrawSettings is given.
inline bool has_settings(const DrawDesc& desc) {
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(desc.blend_constant);
  return desc.viewport || desc.scissor || (desc.stencil_reference | low | high) != 0;
}

}  // namespace halyard::detail
