#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "halyard/bundle.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/handle.hpp"
#include "halyard/kernel.hpp"
#include "halyard/render_state.hpp"

namespace halyard {

namespace detail {
struct RenderPipelineState;
}

/// One stage's entry point. `{}` leaves the stage out.
struct ShaderDesc {
  Bundle bundle{};
  /// May be empty if the bundle has only one entry point of the stage.
  std::string_view entry{};
  /// Replaces both, unchecked, as KernelDesc::raw does.
  std::optional<EntryPoint> raw{};
};

/// It has a vertex shader, or else a mesh shader and perhaps a task shader, which need
/// capability::mesh_shader and capability::task_shader. Without a fragment shader it writes only
/// depth and stencil.
struct RenderPipelineDesc {
  std::string_view label{};  ///< Defaults to the first stage's name.
  ShaderDesc vertex{};
  ShaderDesc task{};
  ShaderDesc mesh{};
  ShaderDesc fragment{};
  /// Each goes to every stage that has a constant of that name or id.
  std::vector<Constant> constants{};
  std::vector<VertexBufferLayout> vertex_buffers{};
  PrimitiveState primitive{};
  /// The formats and the number of samples are those of the passes that it is drawn in.
  std::vector<ColorTarget> targets{};
  DepthStencilState depth_stencil{};
  MultisampleState multisample{};
  Build build = Build::now;
  /// Compiles all of the state in, and so shares a native pipeline only with an equal one.
  bool baked = false;
};

/// Shaders with all of the state that they are drawn with. It never changes.
///
/// Pipelines that differ only in state that has no effect, or that the device can set while
/// drawing, share one native pipeline, so all but the first cost no compile.
class HALYARD_API RenderPipeline : public detail::Handle<detail::RenderPipelineState> {
 public:
  /// The entry point and variant that one stage runs.
  struct Shader {
    const EntryPoint* entry_point = nullptr;
    const Variant* variant = nullptr;
    VariantChoice choice{};
  };

  std::string_view label() const;
  /// In the order that they run.
  std::span<const Shader> shaders() const;
  /// Those of all its stages, in (set, binding) order, as a draw lists them. Stages that declare
  /// the same numbers share the binding.
  std::span<const BindingInfo> bindings() const;
  /// Its stages share one block of push constants, which is as large as the largest of theirs.
  std::uint32_t push_size() const;

  // As on Kernel.
  Result<bool> poll() const;
  Result<> wait() const;
  Result<std::vector<CodeStatistic>> statistics() const;
};

}  // namespace halyard
