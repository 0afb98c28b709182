#include "runtime/rules/linking.hpp"

#include <algorithm>
#include <array>

#include "halyard/capability.hpp"
#include "halyard/names.hpp"
#include "plan/layout.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/shared_bindings.hpp"

namespace halyard::detail {
namespace {

Result<> check_varyings(const EntryPoint& from, const EntryPoint& to) {
  for (const Varying& input : to.inputs) {
    const auto output = std::ranges::find_if(from.outputs, [&](const Varying& it) {
      return it.location == input.location && it.first_component == input.first_component;
    });
    const bool missing = output == from.outputs.end();
    if (!missing && output->type == input.type && output->components == input.components) continue;
    return fail(
        ErrorCode::binding_mismatch,
        {Name{"fragment shader", to.name}, " takes ", Name{"input", input.name}, " at location ",
         input.location, ", where ", to_string(from.stage), Name{" shader", from.name},
         missing ? " gives nothing" : " gives another type or number of components"});
  }
  return {};
}

std::uint64_t output_locations(const EntryPoint& entry) {
  return entry.outputs.empty() ? 0 : std::uint64_t{entry.outputs.back().location} + 1;
}

/// For a vertex or mesh shader.
Result<> check_outputs(const EntryPoint& entry, const Limits& limits) {
  HALYARD_TRY(check_limit("its number of vertices in a mesh", entry.max_vertices,
                          "max_mesh_vertices", limits.max_mesh_vertices));
  HALYARD_TRY(check_limit("its number of primitives in a mesh", entry.max_primitives,
                          "max_mesh_primitives", limits.max_mesh_primitives));
  return check_limit("its number of locations between stages", output_locations(entry),
                     "max_varyings", limits.max_varyings);
}

}  // namespace

Result<> check_binding_counts(std::span<const BindingInfo> bindings, const DeviceInfo& device) {
  const Limits& limits = device.limits;
  const plan::LayoutShape needs = plan::needs_of({.bindings = bindings});
  if (!plan::images_fit(needs, {})) {
    HALYARD_TRY(check_has(device, capability::graphics, "using a texture or a sampler"));
  }
  HALYARD_TRY(check_limit("its number of storage buffers", needs.storage_bindings,
                          "max_storage_bindings", limits.max_storage_bindings));
  HALYARD_TRY(check_limit("its number of uniform buffers", needs.uniform_bindings,
                          "max_uniform_bindings", limits.max_uniform_bindings));
  HALYARD_TRY(check_limit("its number of sampled textures", needs.sampled_textures,
                          "max_sampled_textures", limits.max_sampled_textures));
  HALYARD_TRY(
      check_limit("its number of samplers", needs.samplers, "max_samplers", limits.max_samplers));
  return check_limit("its number of storage textures", needs.storage_textures,
                     "max_storage_textures", limits.max_storage_textures);
}

Result<Linked> link(std::span<const EntryPoint* const> stages, const DeviceInfo& device) {
  Linked linked;
  for (std::size_t index = 0; index < stages.size(); ++index) {
    const EntryPoint& entry = *stages[index];
    linked.push_size = std::max(linked.push_size, entry.push_size);
    linked.uses_addresses |= entry.uses_addresses;
    if (entry.stage == Stage::vertex || entry.stage == Stage::mesh) {
      HALYARD_TRY(check_outputs(entry, device.limits));
    }
    if (entry.stage == Stage::fragment) {
      HALYARD_TRY(check_varyings(*stages[index - 1], entry));
      HALYARD_TRY(check_limit("its number of colour outputs", output_locations(entry),
                              "max_color_targets", device.limits.max_color_targets));
    }
  }
  HALYARD_TRY(merge_bindings(stages, linked));
  HALYARD_TRY(check_limit("the size of its push constants", linked.push_size, "max_push_size",
                          device.limits.max_push_size));
  return linked;
}

std::string_view noun_for(BindingKind kind) {
  constexpr std::array<std::string_view, 6> kNouns{"storage buffer",   "uniform buffer",
                                                   "sampled texture",  "sampler",
                                                   "combined texture", "storage texture"};
  return kNouns[std::to_underlying(kind)];
}

std::string_view noun_for(Numeric numeric) {
  constexpr std::array<std::string_view, 3> kNouns{"floats", "signed integers",
                                                   "unsigned integers"};
  return kNouns[std::to_underlying(numeric)];
}

Numeric numeric_of(ScalarType type) {
  using enum ScalarType;
  if (type >= float16) return Numeric::floating;
  const bool is_signed = type == int8 || type == int16 || type == int32 || type == int64;
  return is_signed ? Numeric::signed_integer : Numeric::unsigned_integer;
}

}  // namespace halyard::detail
