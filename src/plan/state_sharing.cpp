#include "plan/state_sharing.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "halyard/capability.hpp"
#include "halyard/render_state.hpp"

namespace halyard::plan {
namespace {

/// A piece of state. Where it is dynamic, its bytes are zero in the key.
struct StatePiece {
  std::uint32_t bit;
  std::string_view capability;
  std::size_t offset;
  std::size_t size;
};

#define HALYARD_FIELD(name) offsetof(HalyardRenderState, name), sizeof(HalyardRenderState::name)
namespace has = capability;
constexpr auto kPieces = std::to_array<StatePiece>({
    {HALYARD_STATE_CULL_MODE, has::dynamic_cull_mode, HALYARD_FIELD(cull_mode)},
    {HALYARD_STATE_FRONT_FACE, has::dynamic_front_face, HALYARD_FIELD(front_face)},
    {HALYARD_STATE_TOPOLOGY, has::dynamic_topology, HALYARD_FIELD(topology)},
    {HALYARD_STATE_PRIMITIVE_RESTART, has::dynamic_primitive_restart,
     HALYARD_FIELD(primitive_restart)},
    {HALYARD_STATE_POLYGON_MODE, has::dynamic_polygon_mode, HALYARD_FIELD(polygon_mode)},
    {HALYARD_STATE_DEPTH_CLAMP, has::dynamic_depth_clamp, HALYARD_FIELD(depth_clamp)},
    {HALYARD_STATE_ALPHA_TO_COVERAGE, has::dynamic_alpha_to_coverage,
     HALYARD_FIELD(alpha_to_coverage)},
    {HALYARD_STATE_DEPTH_TEST, has::dynamic_depth_test, HALYARD_FIELD(depth_test)},
    {HALYARD_STATE_DEPTH_WRITE, has::dynamic_depth_write, HALYARD_FIELD(depth_write)},
    {HALYARD_STATE_DEPTH_COMPARE, has::dynamic_depth_compare, HALYARD_FIELD(depth_compare)},
    {HALYARD_STATE_DEPTH_BIAS_ENABLE, has::dynamic_depth_bias_enable,
     HALYARD_FIELD(depth_bias_enable)},
    {HALYARD_STATE_STENCIL_TEST, has::dynamic_stencil_test, HALYARD_FIELD(stencil_test)},
    {HALYARD_STATE_BLEND_ENABLE, has::dynamic_blend_enable, HALYARD_FIELD(blend_enable)},
    {HALYARD_STATE_DEPTH_BIAS, has::dynamic_depth_bias, HALYARD_FIELD(depth_bias)},
    {HALYARD_STATE_SAMPLE_MASK, has::dynamic_sample_mask, HALYARD_FIELD(sample_mask)},
    {HALYARD_STATE_STENCIL_OPS, has::dynamic_stencil_ops, HALYARD_FIELD(stencil_ops)},
    {HALYARD_STATE_STENCIL_MASKS, has::dynamic_stencil_masks, HALYARD_FIELD(stencil_masks)},
    {HALYARD_STATE_BLEND_EQUATION, has::dynamic_blend_equation, HALYARD_FIELD(blend_equations)},
    {HALYARD_STATE_WRITE_MASK, has::dynamic_write_mask, HALYARD_FIELD(write_masks)},
    {HALYARD_STATE_VERTEX_INPUT, has::dynamic_vertex_input, HALYARD_FIELD(vertex_input)},
});
#undef HALYARD_FIELD

/// With no gap and no padding, so that a field cannot be forgotten, and keys compare as bytes.
constexpr bool pieces_cover_the_state() {
  std::size_t end = offsetof(HalyardRenderState, samples) + 1;
  for (const StatePiece& piece : kPieces) {
    if (std::exchange(end, piece.offset + piece.size) != piece.offset) return false;
  }
  return end == offsetof(HalyardRenderState, views) &&
         end + sizeof(HalyardRenderState::views) == sizeof(HalyardRenderState);
}
static_assert(pieces_cover_the_state());

constexpr std::uint32_t kVertexOnly =
    HALYARD_STATE_TOPOLOGY | HALYARD_STATE_PRIMITIVE_RESTART | HALYARD_STATE_VERTEX_INPUT;

/// One for a whole class. Vulkan allows no restart to be compiled in with a list.
Topology stand_in_for(Topology topology, bool any, bool restarts) {
  if (!any && topology == Topology::point_list) return topology;
  if (!any && (topology == Topology::line_list || topology == Topology::line_strip)) {
    return restarts ? Topology::line_strip : Topology::line_list;
  }
  return restarts ? Topology::triangle_strip : Topology::triangle_list;
}

/// The pieces that only matter under a switch that is off.
std::uint32_t switched_off(const HalyardRenderState& state) {
  const auto unless = [](std::uint8_t on, std::uint32_t piece) { return on != 0 ? 0 : piece; };
  return unless(state.blend_enable, HALYARD_STATE_BLEND_EQUATION) |
         unless(state.depth_test, HALYARD_STATE_DEPTH_COMPARE) |
         unless(state.depth_bias_enable, HALYARD_STATE_DEPTH_BIAS) |
         unless(state.stencil_test, HALYARD_STATE_STENCIL_OPS);
}

/// The sizes are constants here, so that each comparison is a few instructions.
template <std::size_t... Index>
std::uint32_t differences(const HalyardRenderState& a, const HalyardRenderState& b,
                          std::index_sequence<Index...> /*pieces*/) {
  const auto* one = reinterpret_cast<const std::byte*>(&a);
  const auto* other = reinterpret_cast<const std::byte*>(&b);
  return (... | (std::memcmp(one + kPieces[Index].offset, other + kPieces[Index].offset,
                             kPieces[Index].size) != 0
                     ? kPieces[Index].bit
                     : 0));
}

}  // namespace

StateSharing::StateSharing(const DeviceInfo& device)
    : any_topology_(std::ranges::count(device.capabilities, has::dynamic_any_topology) != 0) {
  for (const StatePiece& piece : kPieces) {
    if (std::ranges::count(device.capabilities, piece.capability) != 0) dynamic_ |= piece.bit;
  }
}

StateKey StateSharing::key_of(const HalyardRenderState& state, bool mesh, bool baked) const {
  StateKey key{baked ? 0 : dynamic_, state};
  if (mesh) key.dynamic &= ~kVertexOnly;
  for (const StatePiece& piece : kPieces) {
    if ((key.dynamic & piece.bit) == 0) continue;
    std::memset(reinterpret_cast<std::byte*>(&key.state) + piece.offset, 0, piece.size);
  }
  if ((key.dynamic & HALYARD_STATE_TOPOLOGY) != 0) {
    key.state.topology = std::to_underlying(stand_in_for(
        static_cast<Topology>(state.topology), any_topology_, key.state.primitive_restart != 0));
  }
  return key;
}

std::uint32_t StateTracker::change_to(const HalyardRenderState& state, std::uint32_t dynamic) {
  std::uint32_t changes = put_off_;
  if (last_ != nullptr) {
    changes |= differences(*last_, state, std::make_index_sequence<kPieces.size()>());
  }
  put_off_ = changes & known_ & switched_off(state);
  changes = (changes & ~put_off_) | ~known_;
  last_ = &state;
  known_ = dynamic;
  return changes & dynamic;
}

}  // namespace halyard::plan
