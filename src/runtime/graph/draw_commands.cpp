#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/device/device.hpp"
#include "runtime/graph/command_arguments.hpp"
#include "runtime/graph/commands.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

[[gnu::noinline]] Result<> check_suits_pass(const RenderPipelineState& pipeline,
                                            const OpenPass& pass) {
  if (pipeline.targets != pass.targets) {
    return fail(ErrorCode::binding_mismatch,
                {pipeline.name(), " is for ", pipeline.targets.describe(), ", but ", pass.name(),
                 " has ", pass.targets.describe()});
  }
  const bool depth = pass.depth_read_only && pipeline.state.depth_write != 0;
  const bool stencil = pass.stencil_read_only && pipeline.state.stencil_masks[1] != 0;
  if (!depth && !stencil) return {};
  return fail(ErrorCode::binding_mismatch,
              {pipeline.name(), " writes ", depth ? "depth" : "stencil", ", which is read-only in ",
               pass.name()});
}

[[gnu::cold, gnu::noinline]] Failure overreach(CommandBuilder& builder, const Range& range,
                                               std::string_view items, std::uint64_t first,
                                               std::uint64_t count, std::uint64_t needed) {
  return fail(ErrorCode::out_of_range,
              {count, items, " from ", first, " reach to byte ", needed, ", and the range of ",
               builder.locate(range, Access::read)->name, " has ", range.size()});
}

/// `first + count` items, the last of which is read up to `reach`, lie within a valid range.
Result<> check_reach(CommandBuilder& builder, const Range& range, const char* items,
                     std::uint64_t first, std::uint64_t count, std::uint32_t stride,
                     std::uint32_t reach) {
  const std::uint64_t needed = ((first + count - 1) * stride) + reach;
  if (count == 0 || needed <= range.size()) return {};
  return overreach(builder, range, items, first, count, needed);
}

/// Where indices or indirect counts choose the vertices, only robustness keeps them in the range.
Result<> check_vertex_reach(CommandBuilder& builder, const Range& range, const VertexNeed& need,
                            const DrawDesc& desc) {
  if (need.reach == 0) return {};
  if (need.per_instance) {
    return check_reach(builder, range, " instances", desc.first_instance, desc.instances,
                       need.stride, need.reach);
  }
  if (is_given(desc.indices)) return {};
  return check_reach(builder, range, " vertices", desc.first, desc.count, need.stride, need.reach);
}

Result<> add_vertex_buffer(CommandBuilder& builder, const Range& range, const VertexNeed& need) {
  if (need.reach == 0 && !is_given(range)) return {};
  const auto at = builder.locate(range, Access::read);
  HALYARD_TRY(at);
  if (need.reach == 0) return {};
  HALYARD_TRY(CommandBuilder::align(*at, 4, "the alignment of vertices"));
  builder.use_and_list_to_end(*at, HALYARD_USAGE_VERTEX, Access::read);
  return {};
}

Result<> add_vertices(CommandBuilder& builder, const RenderPipelineState& pipeline,
                      const DrawDesc& desc, HalyardDraw& draw) {
  GeometryMemo& last = builder.graph.geometry_memo;
  const std::size_t count = desc.vertices.size();
  if (count != pipeline.vertices.size()) {
    return fail(ErrorCode::binding_mismatch, {pipeline.name(), " has ", pipeline.vertices.size(),
                                              " vertex buffers, and is given ", count});
  }
  bool same = last.pipeline == &pipeline;
  for (std::size_t index = 0; same && index < count; ++index) {
    same = last.vertices[index].is(desc.vertices[index]);
  }
  if (!same) {
    last.pipeline = builder.runs() ? &pipeline : nullptr;
    last.listed_vertices = {plan::count(builder.graph.work.ranges),
                            pipeline.state.vertex_input.buffer_count};
    for (std::size_t index = 0; index < count; ++index) {
      last.vertices[index].set(desc.vertices[index]);
      const auto added = add_vertex_buffer(builder, desc.vertices[index], pipeline.vertices[index]);
      if (!added) return fail({"vertex buffer ", index}, added.error());
    }
  }
  draw.vertices = last.listed_vertices;
  if (is_given(desc.indirect)) return {};
  for (std::size_t index = 0; index < count; ++index) {
    const auto fits =
        check_vertex_reach(builder, desc.vertices[index], pipeline.vertices[index], desc);
    if (!fits) return fail({"vertex buffer ", index}, fits.error());
  }
  return {};
}

Result<> add_indices(CommandBuilder& builder, const DrawDesc& desc, HalyardDraw& draw) {
  HALYARD_TRY(check_known("index_format", desc.index_format, IndexFormat::uint16));
  const std::uint32_t size = desc.index_format == IndexFormat::uint32 ? 4 : 2;
  GeometryMemo& last = builder.graph.geometry_memo;
  if (last.index_size != size || !last.indices.is(desc.indices)) {
    const auto at = builder.locate(desc.indices, Access::read);
    HALYARD_TRY(at);
    HALYARD_TRY(CommandBuilder::align(*at, size, "the size of an index"));
    last.index_size = builder.runs() ? size : 0;
    last.indices.set(desc.indices);
    last.listed_indices = builder.use_and_list_to_end(*at, HALYARD_USAGE_VERTEX, Access::read);
  }
  draw.indices = last.listed_indices;
  draw.index_size = size;
  if (is_given(desc.indirect)) return {};
  return check_reach(builder, desc.indices, " indices", desc.first, desc.count, size, size);
}

Result<> add_geometry(CommandBuilder& builder, const RenderPipelineState& pipeline,
                      const DrawDesc& desc, HalyardDraw& draw) {
  if (desc.groups.x != 1 || desc.groups.y != 1 || desc.groups.z != 1) {
    return fail(ErrorCode::invalid_argument,
                {"groups are for a mesh shader, and ", pipeline.name(), " takes a count"});
  }
  if (desc.first_instance != 0 && !pipeline.device->has_first_instance) {
    return check_has(pipeline.device->info, capability::first_instance, "first_instance");
  }
  HALYARD_TRY(add_vertices(builder, pipeline, desc, draw));
  if (!is_given(desc.indices)) return {};
  const Result<> added = add_indices(builder, desc, draw);
  if (!added) return fail({"its indices"}, added.error());
  return {};
}

[[gnu::noinline]] Result<> add_mesh_groups(CommandBuilder& builder, const DrawDesc& desc,
                                           const Limits& limits) {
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

/// The records of an indirect draw, and the number of them if the device reads that.
[[gnu::noinline]] Result<> add_records(CommandBuilder& builder, bool mesh, const DrawDesc& desc,
                                       const IndirectDesc* options, HalyardDraw& draw) {
  const std::uint32_t stride = options != nullptr ? options->stride : 0;
  const bool reads_count = options != nullptr && is_given(options->count);
  if (!is_given(desc.indirect)) {
    if (stride == 0 && !reads_count) return {};
    return fail(ErrorCode::invalid_argument,
                {"it has a stride or a count for records, and none in DrawDesc::indirect"});
  }
  const std::uint32_t size = mesh ? 12 : 16 + (is_given(desc.indices) ? 4 : 0);
  if (stride != 0 && stride != size) {
    HALYARD_TRY(builder.require(capability::indirect_stride));
    if (stride % 4 != 0 || stride < size) {
      return fail(stride < size ? ErrorCode::invalid_argument : ErrorCode::misaligned,
                  {"its stride is ", stride, ", and must be a multiple of 4 from ", size});
    }
    draw.indirect_stride = stride;
  }
  const std::uint64_t number = desc.indirect_count;
  const auto records = add_indirect(
      builder, desc.indirect, number == 0 ? 0 : ((number - 1) * std::max(stride, size)) + size);
  if (!records) return fail({"its indirect counts"}, records.error());
  draw.indirect = *records;
  if (!reads_count) return {};

  HALYARD_TRY(builder.require(capability::indirect_draw_count));
  const auto count = add_indirect(builder, options->count, sizeof(std::uint32_t));
  if (!count) return fail({"its number of draws"}, count.error());
  draw.reads_count = 1;
  return {};
}

/// Every API takes a viewport as large as a texture, as far as that again from the origin.
[[gnu::noinline]] Result<> check_viewport(const Viewport& it, const RenderPipelineState& pipeline) {
  const Limits& limits = pipeline.device->info.limits;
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
  if (!within(it.min_depth, 0, 1) || !within(it.max_depth, 0, 1)) {
    return fail(ErrorCode::out_of_range, {"its viewport's depths are ", it.min_depth, " and ",
                                          it.max_depth, ", not from 0 to 1"});
  }
  if (std::abs(it.max_depth - it.min_depth) == 1 ||
      !pipeline.shaders->stages.back().entry_point->writes_depth)
    return {};
  return check_has(pipeline.device->info, capability::viewport_depth_clamp,
                   "a shader that writes depth, in a viewport with a part of the depth range,");
}

Result<> add_settings(GraphState& graph, const RenderPipelineState& pipeline, const DrawDesc& desc,
                      HalyardDraw& draw) {
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(desc.blend_constant);
  const bool given = desc.viewport || desc.scissor || (desc.stencil_reference | low | high) != 0;
  draw.settings = graph.pass.default_settings;
  if (!given && draw.settings != plan::kNone) return {};

  std::vector<HalyardDrawSettings>& all = graph.work.graphics.settings;
  draw.settings = plan::count(all);
  if (!given) graph.pass.default_settings = draw.settings;
  HalyardDrawSettings& settings = all.emplace_back();
  const auto [width, height] = graph.pass.size;
  if (desc.viewport) HALYARD_TRY(check_viewport(*desc.viewport, pipeline));
  const Viewport view =
      desc.viewport.value_or(Viewport{0, 0, static_cast<float>(width), static_cast<float>(height)});
  const Scissor cut = desc.scissor.value_or(Scissor{0, 0, width, height});
  const std::uint32_t x = std::min(cut.x, width);
  const std::uint32_t y = std::min(cut.y, height);
  const auto [r, g, b, a] = desc.blend_constant;
  settings = {.viewport = {view.x, view.y, view.width, view.height, view.min_depth, view.max_depth},
              .scissor = {x, y, std::min(cut.width, width - x), std::min(cut.height, height - y)},
              .stencil_reference = desc.stencil_reference,
              .blend_constant = {r, g, b, a}};
  return {};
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

[[gnu::flatten]] Result<> add_draw(GraphState& graph, const RenderPipeline& pipeline,
                                   const DrawDesc& desc, const IndirectDesc* indirect) {
  const auto& state = Internals::state(pipeline);
  if (!state) return empty_handle("RenderPipeline");
  const bool mesh = state->has_mesh_shader;
  CommandBuilder builder(graph, mesh ? HALYARD_COMMAND_DRAW_MESH : HALYARD_COMMAND_DRAW,
                         draws_anything(*state, desc));
  HALYARD_TRY(add_arguments(builder, *state, desc));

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
  if (is_given(desc.indirect) || indirect != nullptr) {
    HALYARD_TRY(add_records(builder, mesh, desc, indirect, draw));
  }
  HALYARD_TRY(add_settings(graph, *state, desc, draw));

  if (!builder.runs()) {
    HALYARD_TRY(check_suits_pass(*state, graph.pass));
    draws.pop_back();
    return builder.finish();
  }
  draw.state = graph.number_of(state);
  DrawnPipeline& drawn = graph.drawn(draw.state);
  if (std::exchange(drawn.pass, graph.pass.begin) != graph.pass.begin) {
    HALYARD_TRY(check_suits_pass(*state, graph.pass));
  }
  builder.command.kernel = drawn.kernel;
  builder.command.label = desc.label.empty() ? drawn.label : graph.work.labels.add(desc.label);
  builder.command.scope = graph.scope;
  return builder.finish();
}

}  // namespace halyard::detail
