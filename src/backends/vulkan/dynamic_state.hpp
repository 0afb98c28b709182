#pragma once

#include <vector>

#include "backends/vulkan/encoder.hpp"

namespace halyard::vulkan {

/// All that a pipeline leaves to commands, if these HALYARD_STATE_* are dynamic.
std::vector<VkDynamicState> dynamic_states(std::uint32_t pieces);

/// Sets some HALYARD_STATE_* to what `state` holds.
void set_state(const Encoder& encoder, const HalyardRenderState& state, std::uint32_t pieces);

/// Sets those of a draw's settings that some HALYARD_CHANGES_* name.
void set_settings(const Encoder& encoder, const HalyardDrawSettings& settings,
                  std::uint32_t changes);

}  // namespace halyard::vulkan
