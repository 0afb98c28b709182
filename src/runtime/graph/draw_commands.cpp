#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime/device/device.hpp"
#include "runtime/graph/command_arguments.hpp"
#include "runtime/graph/commands.hpp"
#include "runtime/graph/draw_rules.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

Result<> check_suits_pass(const RenderPipelineState& pipeline, const OpenPass& pass) {
  if (suits_pass(pipeline, pass)) return {};
  if (pipeline.targets != pass.targets) {
    return fail(ErrorCode::binding_mismatch,
                {pipeline.name(), " is for ", pipeline.targets.describe(), ", but ", pass.name(),
                 " has ", pass.targets.describe()});
  }
  return fail(ErrorCode::binding_mismatch,
              {pipeline.name(), " writes depth or stencil, which are read-only in ", pass.name()});
}

[[gnu::cold]] Failure overreach(const Located& at, std::string_view items, std::uint64_t first,
                                std::uint64_t count, std::uint64_t needed) {
  return fail(ErrorCode::out_of_range, {count, items, " from ", first, " reach to byte ", needed,
                                        ", and the range of ", at.name, " has ", at.range.size});
}

/// `first + count` items, the last of which is read up to `reach`, lie within the range.
inline Result<> check_reach(const Located& at, std::string_view items, std::uint64_t first,
                            std::uint64_t count, std::uint32_t stride, std::uint32_t reach) {
  const std::uint64_t needed = reach_of(first, count, stride, reach);
  if (needed <= at.range.size) return {};
  return overreach(at, items, first, count, needed);
}

/// Where indices or indirect counts choose the vertices, only robustness keeps them in the range.
Result<> add_vertex_buffer(CommandBuilder& builder, const Range& range, const VertexNeed& need,
                           const DrawDesc& desc) {
  if (need.reach == 0 && !is_given(range)) return {};
  const auto at = builder.locate(range, Access::read);
  HALYARD_TRY(at);
  if (need.reach == 0) return {};
  HALYARD_TRY(CommandBuilder::align(*at, 4, "the alignment of vertices"));
  if (!is_given(desc.indirect)) {
    if (need.per_instance) {
      HALYARD_TRY(check_reach(*at, " instances", desc.first_instance, desc.instances, need.stride,
                              need.reach));
    } else if (!is_given(desc.indices)) {
      HALYARD_TRY(check_reach(*at, " vertices", desc.first, desc.count, need.stride, need.reach));
    }
  }
  builder.use(*at, HALYARD_USAGE_VERTEX, Access::read, {0, range.size()});
  builder.list(at->range);
  return {};
}

Result<> add_indices(CommandBuilder& builder, const DrawDesc& desc, HalyardDraw& draw) {
  HALYARD_TRY(check_known("index_format", desc.index_format, IndexFormat::uint16));
  draw.index_size = size_of_index(desc.index_format);
  const auto at = builder.locate(desc.indices, Access::read);
  HALYARD_TRY(at);
  HALYARD_TRY(CommandBuilder::align(*at, draw.index_size, "the size of an index"));
  if (!is_given(desc.indirect)) {
    HALYARD_TRY(
        check_reach(*at, " indices", desc.first, desc.count, draw.index_size, draw.index_size));
  }
  draw.indices = builder.use_and_list(*at, HALYARD_USAGE_VERTEX, Access::read);
  return {};
}

Result<> add_geometry(CommandBuilder& builder, const RenderPipelineState& pipeline,
                      const DrawDesc& desc, HalyardDraw& draw) {
  if (has_groups(desc)) {
    return fail(ErrorCode::invalid_argument,
                {"groups are for a mesh shader, and ", pipeline.name(), " takes a count"});
  }
  if (desc.vertices.size() != pipeline.vertices.size()) {
    return fail(ErrorCode::binding_mismatch,
                {pipeline.name(), " has ", pipeline.vertices.size(),
                 " vertex buffers, and is given ", desc.vertices.size()});
  }
  if (desc.first_instance != 0 && !pipeline.device->has_first_instance) {
    return check_has(pipeline.device->info, capability::first_instance, "first_instance");
  }
  draw.vertices = {plan::count(builder.graph.work.ranges),
                   pipeline.state.vertex_input.buffer_count};
  for (std::size_t index = 0; index < desc.vertices.size(); ++index) {
    const auto added =
        add_vertex_buffer(builder, desc.vertices[index], pipeline.vertices[index], desc);
    if (!added) return fail({"vertex buffer ", index}, added.error());
  }
  if (!is_given(desc.indices)) return {};
  const Result<> added = add_indices(builder, desc, draw);
  return added ? added : fail({"its indices"}, added.error());
}

Result<> add_mesh_groups(CommandBuilder& builder, const DrawDesc& desc, const Limits& limits) {
  if (desc.count != 0 || desc.instances != 1 || desc.first != 0 || desc.first_instance != 0 ||
      desc.base_vertex != 0 || !desc.vertices.empty() || is_given(desc.indices)) {
    return fail(ErrorCode::invalid_argument,
                {"a mesh shader takes groups, and no count, instances, vertices or indices"});
  }
  if (is_given(desc.indirect)) return {};
  const auto [x, y, z] = desc.groups;
  builder.command.groups = {x, y, z};
  HALYARD_TRY(check_limit("its number of groups in one dimension", std::max({x, y, z}),
                          "max_mesh_groups", limits.max_mesh_groups));
  return check_limit("its number of groups", product(product(x, y), z), "max_mesh_total_groups",
                     limits.max_mesh_total_groups);
}

/// Every API takes a viewport as large as a texture, as far as that again from the origin.
Result<> check_viewport(const Viewport& it, const Limits& limits) {
  const auto most = static_cast<float>(limits.max_texture_size);
  const auto within = [](float value, float least, float greatest) {
    return value >= least && value <= greatest;  // Never for a NaN.
  };
  const auto fits = [&](float start, float length) {
    return within(length, 0, most) && within(start, -2 * most, (2 * most) - 1 - length);
  };
  if (!fits(it.x, it.width) || !fits(it.y, it.height)) {
    return fail(ErrorCode::out_of_range,
                {"its viewport is ", it.width, "x", it.height, " at ", it.x, ", ", it.y,
                 "; a side is from 0 to the device's max_texture_size of ", limits.max_texture_size,
                 ", and a corner within twice that"});
  }
  if (within(it.min_depth, 0, 1) && within(it.max_depth, 0, 1)) return {};
  return fail(ErrorCode::out_of_range, {"its viewport's depths are ", it.min_depth, " and ",
                                        it.max_depth, ", not from 0 to 1"});
}

bool same_settings(const HalyardDrawSettings& a, const HalyardDrawSettings& b) {
  return std::ranges::equal(a.viewport, b.viewport) && std::ranges::equal(a.scissor, b.scissor) &&
         a.stencil_reference == b.stencil_reference &&
         std::ranges::equal(a.blend_constant, b.blend_constant);
}

/// Returns their number in the Work.
Result<std::uint32_t> add_settings(GraphState& graph, const DrawDesc& desc) {
  const bool given = has_settings(desc);
  if (!given && graph.pass.default_settings != plan::kNone) return graph.pass.default_settings;

  const auto [width, height] = graph.pass.size;
  if (desc.viewport) HALYARD_TRY(check_viewport(*desc.viewport, graph.device->info.limits));
  const Viewport view =
      desc.viewport.value_or(Viewport{0, 0, static_cast<float>(width), static_cast<float>(height)});
  const Scissor cut = desc.scissor.value_or(Scissor{0, 0, width, height});
  const std::uint32_t x = std::min(cut.x, width);
  const std::uint32_t y = std::min(cut.y, height);
  const auto [r, g, b, a] = desc.blend_constant;
  const HalyardDrawSettings settings{
      .viewport = {view.x, view.y, view.width, view.height, view.min_depth, view.max_depth},
      .scissor = {x, y, std::min(cut.width, width - x), std::min(cut.height, height - y)},
      .stencil_reference = desc.stencil_reference,
      .blend_constant = {r, g, b, a}};

  std::vector<HalyardDrawSettings>& all = graph.work.graphics.settings;
  if (all.empty() || !same_settings(all.back(), settings)) all.push_back(settings);
  if (!given) graph.pass.default_settings = plan::count(all) - 1;
  return plan::count(all) - 1;
}

/// A mesh with no vertices or no indices has nothing to draw. Counts that the host knows are
/// still checked against it.
bool has_empty_geometry(const RenderPipelineState& pipeline, const DrawDesc& desc) {
  for (std::size_t index = 0; index < std::min(desc.vertices.size(), pipeline.vertices.size());
       ++index) {
    if (desc.vertices[index].size() == 0 && pipeline.vertices[index].reach != 0) return true;
  }
  return desc.indices && desc.indices.size() == 0;
}

bool draws_anything(const RenderPipelineState& pipeline, const DrawDesc& desc) {
  if (has_empty_geometry(pipeline, desc)) return false;
  if (desc.viewport && (desc.viewport->width == 0 || desc.viewport->height == 0)) return false;
  if (is_given(desc.indirect)) return desc.indirect_count != 0;
  if (pipeline.has_mesh_shader)
    return desc.groups.x != 0 && desc.groups.y != 0 && desc.groups.z != 0;
  return desc.count != 0 && desc.instances != 0;
}

}  // namespace

Result<> add_draw(GraphState& graph, const RenderPipeline& pipeline, const DrawDesc& desc) {
  const auto& state = Internals::state(pipeline);
  if (!state) return empty_handle("RenderPipeline");
  const bool mesh = state->has_mesh_shader;
  CommandBuilder builder(graph, mesh ? HALYARD_COMMAND_DRAW_MESH : HALYARD_COMMAND_DRAW,
                         draws_anything(*state, desc));
  HALYARD_TRY(
      add_arguments(builder, *state, {desc.bind, desc.bind_group, desc.push, desc.touches}));
  HALYARD_TRY(check_suits_pass(*state, graph.pass));

  std::vector<HalyardDraw>& draws = graph.work.graphics.draws;
  builder.command.detail = plan::count(draws);
  HalyardDraw& draw = draws.emplace_back();
  draw = {.count = desc.count,
          .instances = desc.instances,
          .first = desc.first,
          .first_instance = desc.first_instance,
          .base_vertex = desc.base_vertex,
          .indices = plan::kNone,
          .indirect = plan::kNone,
          .indirect_count = desc.indirect_count};
  HALYARD_TRY(mesh ? add_mesh_groups(builder, desc, state->device->info.limits)
                   : add_geometry(builder, *state, desc, draw));
  if (is_given(desc.indirect)) {
    const std::uint64_t numbers = mesh ? 3 : 4 + (is_given(desc.indices) ? 1 : 0);
    const auto added = add_indirect(builder, desc.indirect, 4 * numbers * desc.indirect_count);
    if (!added) return fail({"its indirect counts"}, added.error());
    draw.indirect = *added;
  }
  const auto settings = add_settings(graph, desc);
  HALYARD_TRY(settings);
  draw.settings = *settings;

  if (builder.runs()) {
    draw.state = graph.number_of(state);
    builder.command.kernel = graph.drawn(draw.state).kernel;
  } else {
    draws.pop_back();
  }
  return builder.finish();
}

}  // namespace halyard::detail
