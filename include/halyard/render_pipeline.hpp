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

/// Render pipelines.
namespace halyard {

namespace detail {
struct RenderPipelineState;
}

/// The shader for one stage. `{}` omits the stage.
struct ShaderDesc {
  Bundle bundle{};
  /// May be empty if the bundle has only one entry point for the stage.
  std::string_view entry{};
  /// Replaces `bundle` and `entry` with unchecked code, as KernelDesc::raw does.
  std::optional<EntryPoint> raw{};
};

/// Options for Device::create_render_pipeline. A pipeline has either a vertex shader, or a mesh
/// shader (capability::mesh_shader) with an optional task shader (capability::task_shader). Without
/// a fragment shader it writes only depth and stencil.
struct RenderPipelineDesc {
  std::string_view label{};  ///< Defaults to the first stage's name.
  ShaderDesc vertex{};
  ShaderDesc task{};
  ShaderDesc mesh{};
  ShaderDesc fragment{};
  /// Each value applies to every stage that has a specialisation constant with that name or id.
  std::vector<Constant> constants{};
  std::vector<VertexBufferLayout> vertex_buffers{};
  PrimitiveState primitive{};
  /// The formats and sample count must match the passes in which the pipeline is used.
  std::vector<ColorTarget> targets{};
  DepthStencilState depth_stencil{};
  MultisampleState multisample{};
  Build build = Build::now;
  /// Uses no dynamic state, so the native pipeline is shared only with identical pipelines.
  bool baked = false;
  /// The PassDesc::views of its passes. With views, it has no mesh shader and no `gl_Layer`.
  std::uint32_t views = 0;
  std::vector<BindGroupLayout> layouts{};  ///< See KernelDesc::layouts.
};

/// An immutable set of shaders and fixed-function state.
///
/// Pipelines share one native pipeline if they differ only in dynamic state or in state that has no
/// effect. Only the first of them has to be compiled.
class HALYARD_API RenderPipeline : public detail::Handle<detail::RenderPipelineState> {
 public:
  /// The entry point and variant that one stage runs.
  struct Shader {
    const EntryPoint* entry_point = nullptr;
    const Variant* variant = nullptr;
    VariantChoice choice{};
  };

  std::string_view label() const;  ///< RenderPipelineDesc::label, or its default.
  /// The pipeline's stages, in execution order.
  std::span<const Shader> shaders() const;
  /// The bindings of all stages, in (set, binding) order, as a draw lists them. Stages that declare
  /// the same numbers share the binding.
  std::span<const BindingInfo> bindings() const;
  /// The size of the push constant block that all stages share: the largest that any declares.
  std::uint32_t push_size() const;

  Result<bool> poll() const;  ///< Returns whether the pipeline is built; see Kernel::poll.
  Result<> wait() const;      ///< Blocks until the pipeline is built; see Kernel::wait.
  Result<std::vector<CodeStatistic>> statistics() const;  ///< See Kernel::statistics.
};

}  // namespace halyard
