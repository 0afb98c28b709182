#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <string_view>

#include "halyard/buffer.hpp"
#include "halyard/counters.hpp"
#include "halyard/device_info.hpp"
#include "halyard/kernel.hpp"
#include "halyard/layouts.hpp"
#include "halyard/profile.hpp"
#include "halyard/render_pass.hpp"
#include "halyard/sampler.hpp"
#include "halyard/texture.hpp"

/// The names of enumerators, limits and counters, as job files, the command and Python spell them.
namespace halyard {

enum class Verdict : std::uint8_t;

namespace detail {

// The names of each enum's values, from zero up. The tables are found by overloading.
constexpr auto words(Access) { return "none read write read_write"; }
constexpr auto words(AddressMode) { return "clamp-to-edge repeat mirror-repeat clamp-to-border"; }
constexpr auto words(Aspect) { return "all depth stencil"; }
constexpr auto words(BindingKind) {
  return "storage_buffer uniform_buffer sampled_texture sampler combined_texture storage_texture";
}
constexpr auto words(BlendFactor) {
  return "zero one src one-minus-src src-alpha one-minus-src-alpha dst one-minus-dst dst-alpha "
         "one-minus-dst-alpha src-alpha-saturated constant one-minus-constant src1 "
         "one-minus-src1 src1-alpha one-minus-src1-alpha";
}
constexpr auto words(BlendOp) { return "add subtract reverse-subtract min max"; }
constexpr auto words(BorderColor) { return "transparent-black opaque-black opaque-white"; }
constexpr auto words(Build) { return "now background deferred"; }
constexpr auto words(Compare) {
  return "never less equal less-equal greater not-equal greater-equal always";
}
constexpr auto words(Cull) { return "none front back"; }
constexpr auto words(DepthResolve) { return "sample-zero min max"; }
constexpr auto words(Filter) { return "nearest linear"; }
constexpr auto words(FrontFace) { return "ccw cw"; }
constexpr auto words(Intent) { return "device upload read_back"; }
constexpr auto words(Layouts) { return "planned canonical per-signature"; }
constexpr auto words(MatrixRole) { return "a b accumulator"; }
constexpr auto words(Numeric) { return "floating signed_integer unsigned_integer"; }
constexpr auto words(PolygonMode) { return "fill line"; }
constexpr auto words(ProfileMode) { return "overlap levels isolated"; }
constexpr auto words(SizeOp) {
  return "number constant add subtract multiply divide signed_divide remainder signed_remainder "
         "signed_modulo shift_left shift_right signed_shift_right bit_and bit_or bit_xor equal "
         "less signed_less select";
}
constexpr auto words(Stage) { return "compute vertex fragment task mesh"; }
constexpr auto words(StencilOp) {
  return "keep zero replace increment-clamp decrement-clamp invert increment-wrap decrement-wrap";
}
constexpr auto words(Topology) {
  return "triangle-list triangle-strip line-list line-strip point-list";
}
constexpr auto words(Verdict) { return "measured refused differs"; }

template <class Enum, std::size_t kCount>
constexpr auto tabulate(auto name_of) {
  std::array<std::string_view, kCount> names;
  for (std::size_t i = 0; i < kCount; ++i) names[i] = name_of(static_cast<Enum>(i));
  return names;
}

template <class Enum>
  requires requires(Enum value) { detail::words(value); }
constexpr auto name_table(Enum) {
  constexpr std::string_view kWords = detail::words(Enum{});
  auto word = std::views::split(kWords, ' ');
  return tabulate<Enum, std::ranges::count(kWords, ' ') + 1>(
      [next = word.begin()](Enum) mutable { return std::string_view(*next++); });
}
constexpr auto name_table(Dimension) {
  return tabulate<Dimension, int(Dimension::d1) + 1>([](auto it) { return to_string(it); });
}
constexpr auto name_table(Format) {
  return tabulate<Format, kFormatCount>([](auto it) { return info_of(it).name; });
}
constexpr auto name_table(ScalarType) {
  return tabulate<ScalarType, int(ScalarType::float64) + 1>([](auto it) { return to_string(it); });
}
constexpr auto name_table(VertexFormat) {
  return tabulate<VertexFormat, kVertexFormatCount>([](auto it) { return info_of(it).name; });
}

}  // namespace detail

/// An enum whose values have names. Formats, render state and sampler state are spelled as in
/// WebGPU, such as "less-equal". Most other names are the enumerator's, such as "read_write".
template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { detail::name_table(value); };

/// The names of all of an enum's values, as an array of `std::string_view` indexed by value.
template <NamedEnum Enum>
static constexpr auto kNamesOf = detail::name_table(Enum{});  // GCC would export an inline one.

/// Returns the name of `value`, or "unknown" if it is not an enumerator. The text is static, but is
/// not null-terminated.
template <NamedEnum Enum>
constexpr std::string_view to_string(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  return index < kNamesOf<Enum>.size() ? kNamesOf<Enum>[index] : "unknown";
}

/// Returns the enumerator with exactly this name, if any: `from_string<Cull>("back")`.
template <NamedEnum Enum>
constexpr std::optional<Enum> from_string(std::string_view name) {
  const auto found = std::ranges::find(kNamesOf<Enum>, name);
  if (found == kNamesOf<Enum>.end()) return std::nullopt;
  return static_cast<Enum>(found - kNamesOf<Enum>.begin());
}

/// Calls `visit(name, value)` for every field of `limits`. The name is a string literal, and the
/// value is an unsigned integer or an array of three.
template <class Visit>
void for_each_limit(const Limits& limits, Visit visit) {
  visit("max_buffer_size", limits.max_buffer_size);
  visit("max_storage_range", limits.max_storage_range);
  visit("max_uniform_range", limits.max_uniform_range);
  visit("storage_alignment", limits.storage_alignment);
  visit("uniform_alignment", limits.uniform_alignment);
  visit("max_storage_bindings", limits.max_storage_bindings);
  visit("max_uniform_bindings", limits.max_uniform_bindings);
  visit("max_push_size", limits.max_push_size);
  visit("max_groups", limits.max_groups);
  visit("max_group_size", limits.max_group_size);
  visit("max_group_invocations", limits.max_group_invocations);
  visit("max_workgroup_memory", limits.max_workgroup_memory);
  visit("min_subgroup_size", limits.min_subgroup_size);
  visit("max_subgroup_size", limits.max_subgroup_size);
  visit("default_subgroup_size", limits.default_subgroup_size);
  visit("max_subgroups_per_group", limits.max_subgroups_per_group);
  visit("max_sets", limits.max_sets);
  visit("max_dynamic_storage_bindings", limits.max_dynamic_storage_bindings);
  visit("max_dynamic_uniform_bindings", limits.max_dynamic_uniform_bindings);
  visit("max_texture_size", limits.max_texture_size);
  visit("max_texture_size_3d", limits.max_texture_size_3d);
  visit("max_texture_layers", limits.max_texture_layers);
  visit("max_sampled_textures", limits.max_sampled_textures);
  visit("max_samplers", limits.max_samplers);
  visit("max_storage_textures", limits.max_storage_textures);
  visit("max_anisotropy", limits.max_anisotropy);
  visit("max_color_targets", limits.max_color_targets);
  visit("max_vertex_buffers", limits.max_vertex_buffers);
  visit("max_vertex_attributes", limits.max_vertex_attributes);
  visit("max_varyings", limits.max_varyings);
  visit("max_mesh_groups", limits.max_mesh_groups);
  visit("max_mesh_total_groups", limits.max_mesh_total_groups);
  visit("max_mesh_invocations", limits.max_mesh_invocations);
  visit("max_mesh_vertices", limits.max_mesh_vertices);
  visit("max_mesh_primitives", limits.max_mesh_primitives);
  visit("max_mesh_memory", limits.max_mesh_memory);
  visit("max_task_payload", limits.max_task_payload);
  visit("max_pass_layers", limits.max_pass_layers);
  visit("max_views", limits.max_views);
}

/// Calls `visit(name, value)` for every field of `counters`. The name is a string literal.
template <class Visit>
void for_each_counter(const Counters& counters, Visit visit) {
  visit("dispatches", counters.dispatches);
  visit("draws", counters.draws);
  visit("passes", counters.passes);
  visit("copies", counters.copies);
  visit("fills", counters.fills);
  visit("barriers", counters.barriers);
  visit("set_binds", counters.set_binds);
  visit("pipeline_binds", counters.pipeline_binds);
  visit("push_updates", counters.push_updates);
  visit("state_updates", counters.state_updates);
  visit("transitions", counters.transitions);
  visit("submissions", counters.submissions);
  visit("recordings", counters.recordings);
  visit("rebinds", counters.rebinds);
  visit("recording_nanoseconds", counters.recording_nanoseconds);
  visit("planning_nanoseconds", counters.planning_nanoseconds);
  visit("pipeline_layouts", counters.pipeline_layouts);
  visit("descriptor_sets", counters.descriptor_sets);
  visit("descriptor_writes", counters.descriptor_writes);
  visit("native_pipelines", counters.native_pipelines);
  visit("transient_bytes", counters.transient_bytes);
  visit("allocations", counters.allocations);
  visit("shader_modules", counters.shader_modules);
  visit("cache_bytes_loaded", counters.cache_bytes_loaded);
}

}  // namespace halyard
