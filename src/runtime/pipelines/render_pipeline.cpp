#include "runtime/pipelines/render_pipeline.hpp"

#include <algorithm>

#include "halyard/capability.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/pipelines/pipelines.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/state_rules.hpp"

namespace halyard {
namespace detail {
namespace {

bool has_shader(const ShaderDesc& shader) {
  return shader.bundle || shader.raw || !shader.entry.empty();
}

Result<> check_stages(const RenderPipelineDesc& desc, const DeviceInfo& device) {
  const bool mesh = has_shader(desc.mesh);
  if (has_shader(desc.vertex) == mesh) {
    return fail(ErrorCode::invalid_argument,
                {"it needs a vertex shader or a mesh shader, and has ", mesh ? "both" : "neither"});
  }
  if (mesh) HALYARD_TRY(check_has(device, capability::mesh_shader, "a mesh shader"));
  if (mesh && !desc.vertex_buffers.empty()) {
    return fail(ErrorCode::invalid_argument, {"a mesh shader takes no vertex buffers"});
  }
  if (!has_shader(desc.task)) return {};
  if (!mesh) return fail(ErrorCode::invalid_argument, {"a task shader needs a mesh shader"});
  return check_has(device, capability::task_shader, "a task shader");
}

Result<> find_shaders(RenderPipelineState& pipeline, const RenderPipelineDesc& desc,
                      Pipelines& pipelines) {
  std::array<ShaderSource, 4> sources;
  std::size_t given = 0;
  for (const auto& [stage, shader] :
       {std::pair(Stage::vertex, &desc.vertex), std::pair(Stage::task, &desc.task),
        std::pair(Stage::mesh, &desc.mesh), std::pair(Stage::fragment, &desc.fragment)}) {
    if (has_shader(*shader))
      sources[given++] = {stage, &shader->bundle, shader->entry, &shader->raw};
  }
  auto shaders = shader_set_for(pipelines, std::span(sources).first(given),
                                {desc.constants, desc.layouts}, pipeline.label);
  HALYARD_TRY(shaders);
  pipeline.shaders = std::move(*shaders);
  return {};
}

}  // namespace

Result<> set_up(RenderPipelineState& pipeline, const RenderPipelineDesc& desc,
                Pipelines& pipelines) {
  const DeviceState& device = *pipeline.device;
  HALYARD_TRY(device.check_graphics());
  HALYARD_TRY(check_stages(desc, device.info));
  HALYARD_TRY(find_shaders(pipeline, desc, pipelines));

  const EntryPoint* vertex = pipeline.shaders->find(Stage::vertex);
  pipeline.has_mesh_shader = vertex == nullptr;
  HALYARD_TRY(convert_state(desc, vertex, pipeline.shaders->find(Stage::fragment), device.info,
                            pipeline.state));
  if (vertex != nullptr) {
    HALYARD_TRY(convert_vertex_input(desc.vertex_buffers, *vertex, device.info,
                                     pipeline.state.vertex_input, pipeline.vertices));
  }
  std::ranges::transform(desc.targets, pipeline.targets.colors.begin(), &ColorTarget::format);
  pipeline.targets.depth_stencil = desc.depth_stencil.format;
  pipeline.targets.samples = desc.multisample.samples;
  pipeline.targets.views = desc.views;
  const auto& needs = pipeline.shaders->stages.front().variant->capabilities;
  if (desc.views != 0 && std::ranges::count(needs, capability::layered_rendering) != 0) {
    return fail(ErrorCode::invalid_argument,
                {"it draws to views, and its vertex shader chooses a layer"});
  }

  const plan::StateKey key =
      pipelines.sharing.key_of(pipeline.state, pipeline.has_mesh_shader, desc.baked);
  return pipeline.request(pipelines, &key, desc.build);
}

std::string Targets::describe() const {
  std::span<const Format> used = colors;
  while (!used.empty() && used.back() == Format::none) used = used.first(used.size() - 1);
  return join({"colour ", listed(used, [](Format it) { return info_of(it).name; }),
               ", depth-stencil ", info_of(depth_stencil).name, " and ", samples,
               samples == 1 ? " sample" : " samples",
               views == 0 ? "" : join({", in ", views, " views"})});
}

}  // namespace detail

using namespace detail;

std::string_view RenderPipeline::label() const {
  return state_ ? state_->label : std::string_view();
}

std::span<const RenderPipeline::Shader> RenderPipeline::shaders() const {
  if (!state_) return {};
  return state_->shaders->stages;
}

std::span<const BindingInfo> RenderPipeline::bindings() const {
  if (!state_) return {};
  return state_->linked().bindings;
}

std::uint32_t RenderPipeline::push_size() const { return state_ ? state_->linked().push_size : 0; }

Result<bool> RenderPipeline::poll() const { return Bindable::poll(state_.get(), "RenderPipeline"); }
Result<> RenderPipeline::wait() const { return Bindable::wait(state_.get(), "RenderPipeline"); }

Result<std::vector<CodeStatistic>> RenderPipeline::statistics() const {
  return Bindable::statistics(state_.get(), "RenderPipeline");
}

}  // namespace halyard
