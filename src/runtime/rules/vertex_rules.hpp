#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/backend_graphics.h"
#include "halyard/device_info.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"
#include "halyard/render_state.hpp"

namespace halyard::detail {

/// What a draw must supply: one item for each of RenderPipelineDesc::vertex_buffers.
struct VertexNeed {
  std::uint32_t stride = 0;
  /// The bytes of one vertex that the shader reads up to. Zero if it reads none.
  std::uint32_t reach = 0;
  bool per_instance = false;
};
using VertexNeeds = std::vector<VertexNeed>;

/// Checks the layouts against the shader. `input` gets only the attributes that it takes, and only
/// the buffers that have any, so that layouts which differ in the rest are equal.
Result<> convert_vertex_input(std::span<const VertexBufferLayout> layouts, const EntryPoint& shader,
                              const DeviceInfo& device, HalyardVertexInput& input,
                              VertexNeeds& needs);

}  // namespace halyard::detail
