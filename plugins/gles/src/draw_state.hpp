#pragma once

#include <cstdint>

#include "context.hpp"

/// The fixed-function state of draws, which in OpenGL ES is all set by calls.
namespace halyard::gles {

/// Bits are for the calls that set a part of it, and are not HALYARD_STATE_*.
using StateParts = std::uint32_t;

struct DrawState {
  HalyardRenderState pipeline;
  HalyardDrawSettings settings;
};

/// What has to be set to go from one to the other. With no `from`, everything.
StateParts parts_between(const DrawState* from, const DrawState& to);
void set_state(Context& context, const DrawState& state, StateParts parts);

}  // namespace halyard::gles
