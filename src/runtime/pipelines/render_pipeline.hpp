#pragma once

#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "halyard/backend_graphics.h"
#include "runtime/pipelines/bindable.hpp"
#include "runtime/rules/vertex_rules.hpp"

namespace halyard::detail {

/// What a render pipeline and the passes that it is drawn in must agree on.
struct Targets {
  std::array<Format, kMaxColorTargets> colors{};  ///< The rest are `none`.
  Format depth_stencil = Format::none;
  std::uint32_t samples = 1;
  std::uint32_t views = 0;

  bool operator==(const Targets& other) const {
    return std::memcmp(colors.data(), other.colors.data(), sizeof(colors)) == 0 &&
           depth_stencil == other.depth_stencil && samples == other.samples && views == other.views;
  }
  /// Such as `colour rgba8unorm, depth-stencil none and 1 sample`.
  std::string describe() const;
};

struct RenderPipelineState : Bindable {
  HalyardRenderState state{.struct_size = sizeof(HalyardRenderState)};  ///< Normalised.
  Targets targets;
  VertexNeeds vertices;
  bool has_mesh_shader = false;
};

Result<> set_up(RenderPipelineState& pipeline, const RenderPipelineDesc& desc,
                Pipelines& pipelines);

}  // namespace halyard::detail
