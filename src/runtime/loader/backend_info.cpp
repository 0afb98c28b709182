#include "runtime/loader/backend_info.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "halyard/backend_array.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/backend_profiling.h"
#include "halyard/capability.hpp"
#include "halyard/render_state.hpp"
#include "plan/work.hpp"
#include "runtime/loader/backend_rules.hpp"

namespace halyard::detail {
namespace {

static_assert(std::to_underlying(DeviceKind::cpu) == HALYARD_DEVICE_CPU);
static_assert(std::to_underlying(Robustness::range) == HALYARD_ROBUSTNESS_RANGE);
static_assert(std::to_underlying(ScalarType::float64) == HALYARD_SCALAR_FLOAT64);

std::string text(const char* or_null) { return or_null != nullptr ? or_null : ""; }

std::vector<std::string> texts(abi::Items<const char*> items) {
  std::vector<std::string> all;
  for (const char* item : items) all.emplace_back(item);
  return all;
}

std::vector<FormatSupport> formats_of(const HalyardGraphicsInfo& graphics) {
  std::vector<FormatSupport> formats(graphics.formats.count > 0 ? kFormatCount : 0);
  for (const HalyardFormatSupport& it : abi::Items<HalyardFormatSupport>(graphics.formats)) {
    if (it.format == 0 || it.format >= kFormatCount) continue;  // The backend may be newer.
    const auto has = [&](std::uint32_t feature) { return (it.features & feature) != 0; };
    formats[it.format] = {.available = true,
                          .sampled = has(HALYARD_FORMAT_SAMPLED),
                          .filterable = has(HALYARD_FORMAT_FILTERABLE),
                          .storage = has(HALYARD_FORMAT_STORAGE),
                          .target = has(HALYARD_FORMAT_TARGET),
                          .blendable = has(HALYARD_FORMAT_BLENDABLE),
                          .samples = static_cast<std::uint8_t>(it.samples),
                          .mipmaps = has(HALYARD_FORMAT_RESIZABLE)};
  }
  return formats;
}

std::vector<MatrixShape> matrix_shapes_of(const HalyardDeviceInfo& info) {
  std::vector<MatrixShape> shapes;
  if (!declares(info, capability::cooperative_matrix)) return shapes;
  for (const HalyardMatrixShape& it : abi::Items<HalyardMatrixShape>(info.matrix_shapes)) {
    // The backend may be newer.
    if (std::max({it.a, it.b, it.c, it.result}) > HALYARD_SCALAR_FLOAT64) continue;
    shapes.push_back({it.m, it.n, it.k, static_cast<ScalarType>(it.a),
                      static_cast<ScalarType>(it.b), static_cast<ScalarType>(it.c),
                      static_cast<ScalarType>(it.result), it.saturates != 0});
  }
  return shapes;
}

Limits limits_of(const HalyardDeviceInfo& info, const HalyardGraphicsInfo& graphics) {
  const bool has_one_subgroup_size = info.min_subgroup_size == info.max_subgroup_size;
  return {.max_buffer_size = info.max_buffer_size,
          .max_storage_range = info.max_storage_range,
          .max_uniform_range = info.max_uniform_range,
          .storage_alignment = info.storage_alignment,
          .uniform_alignment = info.uniform_alignment,
          .max_storage_bindings = info.max_storage_bindings,
          .max_uniform_bindings = info.max_uniform_bindings,
          .max_push_size = info.max_push_size,
          .max_groups = std::to_array(info.max_groups),
          .max_group_size = std::to_array(info.max_group_size),
          .max_group_invocations = info.max_group_invocations,
          .max_workgroup_memory = info.max_workgroup_memory,
          .min_subgroup_size = info.min_subgroup_size,
          .max_subgroup_size = info.max_subgroup_size,
          .max_subgroups_per_group = info.max_subgroups_per_group,
          .max_sets = std::min(info.max_sets, plan::kMaxSets),
          .max_dynamic_storage_bindings = info.max_dynamic_storage_bindings,
          .max_dynamic_uniform_bindings = info.max_dynamic_uniform_bindings,
          .max_texture_size = graphics.max_texture_size,
          .max_texture_size_3d = graphics.max_texture_size_3d,
          .max_texture_layers = graphics.max_texture_layers,
          .max_sampled_textures = graphics.max_sampled_textures,
          .max_samplers = graphics.max_samplers,
          .max_storage_textures = graphics.max_storage_textures,
          .max_anisotropy = graphics.max_anisotropy,
          .max_color_targets = std::min(graphics.max_color_targets, kMaxColorTargets),
          .max_vertex_buffers = std::min(graphics.max_vertex_buffers, kMaxVertexBuffers),
          .max_vertex_attributes = std::min(graphics.max_vertex_attributes, kMaxVertexAttributes),
          .max_varyings = graphics.max_varyings,
          .max_mesh_groups = graphics.max_mesh_groups,
          .max_mesh_total_groups = graphics.max_mesh_total_groups,
          .max_mesh_invocations = graphics.max_mesh_invocations,
          .max_mesh_vertices = graphics.max_mesh_vertices,
          .max_mesh_primitives = graphics.max_mesh_primitives,
          .max_mesh_memory = graphics.max_mesh_memory,
          .max_task_payload = graphics.max_task_payload,
          .default_subgroup_size =
              has_one_subgroup_size ? info.min_subgroup_size : info.default_subgroup_size,
          .max_pass_layers = graphics.max_pass_layers,
          .max_views = graphics.max_views};
}

}  // namespace

DeviceInfo device_info_from(const HalyardDeviceInfo& from, const char* backend,
                            std::uint32_t index) {
  const HalyardGraphicsInfo graphics =
      widen(declares(from, capability::graphics) ? from.graphics : nullptr);
  DeviceInfo info{.backend = backend,
                  .index = index,
                  .name = text(from.name),
                  .vendor = text(from.vendor),
                  .vendor_id = from.vendor_id,
                  .device_id = from.device_id,
                  .driver = text(from.driver),
                  .kind = static_cast<DeviceKind>(from.kind),
                  .memory_size = from.memory_size,
                  .unified_memory = from.unified_memory != 0,
                  .robustness = static_cast<Robustness>(from.robustness),
                  .limits = limits_of(from, graphics),
                  .capabilities = texts(from.capabilities),
                  .shader_formats = texts(from.shader_formats),
                  .formats = formats_of(graphics),
                  .matrix_shapes = matrix_shapes_of(from)};
  std::ranges::sort(info.capabilities);
  if (declares(from, capability::timestamp_queries)) {
    const HalyardProfilingInfo clock = widen(from.profiling);
    info.timestamp_ns = clock.tick_ns;
    info.timestamp_bits = clock.tick_bits[HALYARD_QUEUE_MAIN];
  }
  return info;
}

}  // namespace halyard::detail
