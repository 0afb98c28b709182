#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/interner.hpp"
#include "halyard/render_pipeline.hpp"
#include "rules/caps.hpp"

/// The rules for a render pipeline's fixed-function state.
namespace halyard::webgpu {

/// What a pass, a render bundle and a pipeline must agree on.
struct TargetLayout {
  std::array<Format, kMaxColorTargets> colors{};
  Format depth_stencil = Format::none;
  std::uint32_t samples = 1;

  void check(const Caps& caps) const;
  /// Whether there can be textures for it. A pipeline or a bundle is valid even if not.
  bool can_exist(const Caps& caps) const;
  std::string describe() const;
  bool operator==(const TargetLayout&) const = default;
};

/// What a draw needs of the buffer in one vertex slot.
struct VertexNeed {
  bool is_used = false;
  bool per_instance = false;
  std::uint32_t stride = 0;
  std::uint32_t reach = 0;  ///< The end of the last attribute.
};

struct RenderState {
  RenderPipelineDesc native;  ///< With no label, shaders or layouts.
  TargetLayout targets;
  std::vector<VertexNeed> vertices;
  bool is_strip = false;
  std::uint32_t strip_index_size = 0;  ///< Zero if it is undefined.
  bool writes_stencil = false;

  void add_to(Key& key) const;
};

RenderState check_render_state(const WGPURenderPipelineDescriptor& descriptor, const Caps& caps);

}  // namespace halyard::webgpu
