#include "runtime/rules/layout_rules.hpp"

#include <algorithm>
#include <set>

#include "halyard/capability.hpp"
#include "halyard/names.hpp"
#include "plan/work.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/linking.hpp"

namespace halyard {
namespace detail {
namespace {

Result<> check_entry(const LayoutEntry& entry, const DeviceInfo& device) {
  HALYARD_TRY(check_known("its kind", entry.kind, BindingKind::storage_texture));
  HALYARD_TRY(check_known("its dimension", entry.dimension, Dimension::d1));
  HALYARD_TRY(check_known("its numeric type", entry.numeric, Numeric::unsigned_integer));
  if (entry.dynamic_offset && !is_buffer(entry.kind)) {
    return fail(ErrorCode::invalid_argument,
                {"only a buffer can have a dynamic offset, and it is a ", noun_for(entry.kind)});
  }
  if (entry.array_size == kUnsized) {
    return fail(ErrorCode::invalid_argument,
                {"its array_size stands for an array without a size; give it a number"});
  }
  if (!entry.table) {
    if (entry.array_size == 0 || !is_buffer(entry.kind)) return {};
    return fail(ErrorCode::invalid_argument, {"an array of buffers must be a table"});
  }
  if (entry.array_size == 0 || entry.kind == BindingKind::sampler) {
    return fail(ErrorCode::invalid_argument,
                {"a table is an array of textures or buffers, and needs an array_size"});
  }
  HALYARD_TRY(check_has(device, capability::bindless, "a table"));
  if (entry.kind != BindingKind::uniform_buffer) return {};
  return check_has(device, capability::bindless_uniforms, "a table of uniform buffers");
}

Result<> check_layout(const BindGroupLayout& layout, const DeviceInfo& device) {
  if (std::ranges::any_of(layout, &LayoutEntry::table) &&
      std::ranges::any_of(layout, &LayoutEntry::dynamic_offset)) {
    return fail(ErrorCode::invalid_argument, {"a layout has both a table and a dynamic offset"});
  }
  std::set<std::pair<std::uint32_t, BindingKind>> seen;
  std::set<std::uint32_t> tables;
  for (const LayoutEntry& entry : layout) {
    Result<> fits = check_entry(entry, device);
    if (fits && (!seen.emplace(entry.binding, entry.kind).second ||
                 (entry.table && !tables.insert(entry.binding).second))) {
      fits = fail(ErrorCode::invalid_argument, {"it is listed twice"});
    }
    if (!fits) return fail({"the layout's binding ", entry.binding}, fits.error());
  }
  return check_limit("the layout's number of dynamic offsets",
                     std::ranges::count(layout, true, &LayoutEntry::dynamic_offset),
                     "kMaxDynamicOffsets", kMaxDynamicOffsets);
}

/// The first way in which they differ, or nothing.
std::string_view difference(const LayoutEntry& entry, const BindingInfo& declared) {
  if (is_buffer(entry.kind)) return {};
  // A texture that can be compared with can also be sampled.
  if (entry.compares != declared.compares &&
      (declared.compares || entry.kind != BindingKind::sampled_texture)) {
    return "use of depth comparison";
  }
  if (entry.kind == BindingKind::sampler) return {};
  if (entry.dimension != declared.dimension) return "dimension";
  if (entry.numeric != declared.numeric) return "numeric type";
  if (entry.multisampled != declared.multisampled) return "use of multisampling";
  return declared.format == Format::none || entry.format == declared.format ? "" : "format";
}

}  // namespace

Result<> check_layouts(std::span<const BindGroupLayout> layouts, const DeviceInfo& device) {
  std::vector<BindingInfo> bindings;
  std::array<std::uint32_t, 2> dynamic{};  // By BindingKind.
  for (const BindGroupLayout& layout : layouts) {
    HALYARD_TRY(check_layout(layout, device));
    for (const LayoutEntry& entry : layout) {
      bindings.push_back(binding_for(entry));
      if (entry.dynamic_offset) ++dynamic[std::to_underlying(entry.kind)];
    }
  }
  HALYARD_TRY(check_binding_counts(bindings, device));

  const Limits& limits = device.limits;
  const std::uint32_t most = limits.max_sets == 0 ? plan::kMaxSets : limits.max_sets;
  HALYARD_TRY(check_limit("its number of layouts", layouts.size(), "max_sets",
                          std::min(most, plan::kMaxSets)));
  if (limits.max_sets == 0) return {};  // The runtime then adds the offsets itself.
  HALYARD_TRY(check_limit("its number of storage buffers with dynamic offsets", dynamic[0],
                          "max_dynamic_storage_bindings", limits.max_dynamic_storage_bindings));
  return check_limit("its number of uniform buffers with dynamic offsets", dynamic[1],
                     "max_dynamic_uniform_bindings", limits.max_dynamic_uniform_bindings);
}

BindGroupLayout dynamic_first(std::span<const LayoutEntry> layout) {
  BindGroupLayout sorted;
  sorted.reserve(layout.size());
  for (const bool dynamic : {true, false}) {
    for (const LayoutEntry& entry : layout) {
      if (entry.dynamic_offset == dynamic) sorted.push_back(entry);
    }
  }
  return sorted;
}

Result<std::uint32_t> find_entry(const BindGroupLayout& layout,
                                 std::span<const BindingInfo> bindings, std::size_t index) {
  const BindingInfo& declared = bindings[index];
  const auto matches = [&](const auto& it) {
    return it.binding == declared.binding && it.kind == declared.kind;
  };
  if (index > 0 && bindings[index - 1].set == declared.set && matches(bindings[index - 1]) &&
      bindings[index - 1].access != Access::none) {
    return fail(ErrorCode::binding_mismatch,
                {"it has the number and kind of the binding before it, so a layout cannot tell "
                 "them apart"});
  }
  const auto entry = std::ranges::find_if(layout, matches);
  if (entry == layout.end()) {
    return fail(ErrorCode::binding_mismatch,
                {"the layout of set ", declared.set, " has no ", noun_for(declared.kind),
                 " at binding ", declared.binding});
  }
  if (entry->array_size != declared.array_size) {
    return fail(
        ErrorCode::binding_mismatch,
        {"the layout of set ", declared.set, " gives binding ", declared.binding,
         " the array size ", entry->array_size, ", and the pipeline has ", declared.array_size});
  }
  if (const std::string_view what = difference(*entry, declared); !what.empty()) {
    return fail(ErrorCode::binding_mismatch,
                {"the layout of set ", declared.set, " gives binding ", declared.binding,
                 " another ", what, " than the shader does"});
  }
  return static_cast<std::uint32_t>(entry - layout.begin());
}

Result<> size_by_layouts(std::span<const BindGroupLayout> layouts, BindingInfo& binding) {
  if (binding.array_size == 0 || binding.access == Access::none) return {};
  if (binding.set < layouts.size()) {
    for (const LayoutEntry& entry : layouts[binding.set]) {
      if (entry.binding != binding.binding || entry.kind != binding.kind) continue;
      if (binding.array_size == kUnsized || entry.array_size > binding.array_size) {
        binding.array_size = std::max(entry.array_size, 1U);
      }
      return {};
    }
  }
  if (binding.array_size != kUnsized && !is_buffer(binding.kind)) return {};
  return fail(ErrorCode::binding_mismatch,
              {Name{"binding", first_name(binding)}, " is an array ",
               is_buffer(binding.kind) ? "of buffers" : "without a size",
               ", and so needs an explicit layout with a table for it"});
}

BindingInfo binding_for(const LayoutEntry& entry) {
  return {.kind = entry.kind,
          .access = Access::read,
          .binding = entry.binding,
          .array_size = entry.array_size,
          .dimension = entry.dimension,
          .numeric = entry.numeric,
          .multisampled = entry.multisampled,
          .compares = entry.compares,
          .format = entry.format};
}

std::uint32_t all_stages(const DeviceInfo& device) {
  std::uint32_t stages = HALYARD_STAGE_COMPUTE;
  if (device.has(capability::graphics)) stages |= HALYARD_STAGE_VERTEX | HALYARD_STAGE_FRAGMENT;
  if (device.has(capability::mesh_shader)) stages |= HALYARD_STAGE_MESH;
  if (device.has(capability::task_shader)) stages |= HALYARD_STAGE_TASK;
  return stages;
}

}  // namespace detail

BindGroupLayout layout_of(std::span<const BindingInfo> bindings, std::uint32_t set) {
  BindGroupLayout layout;
  for (const BindingInfo& it : bindings) {
    if (it.set != set || it.access == Access::none) continue;
    layout.push_back({.binding = it.binding,
                      .kind = it.kind,
                      .array_size = it.array_size,
                      .table = it.array_size != 0 && it.kind != BindingKind::sampler &&
                               (is_buffer(it.kind) || it.array_size == kUnsized),
                      .dimension = it.dimension,
                      .numeric = it.numeric,
                      .multisampled = it.multisampled,
                      .compares = it.compares,
                      .format = it.format});
  }
  return layout;
}

}  // namespace halyard
