#include "runtime/rules/variant_choice.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>
#include <utility>

#include "runtime/handles/failure.hpp"
#include "runtime/rules/matrix_rules.hpp"

namespace halyard::detail {
namespace {

std::vector<std::string> missing_for(const Variant& variant, Stage stage,
                                     std::span<const bundle::ConstantValue> constants,
                                     const DeviceInfo& device) {
  if (std::ranges::count(device.shader_formats, variant.format) == 0)
    return {"format " + variant.format};
  std::vector<std::string> missing = variant.capabilities;
  std::erase_if(missing, [&](const std::string& name) { return device.has(name); });
  if (!missing.empty()) return missing;
  if (stage != Stage::compute && uses_matrices(variant)) {
    return {"cooperative matrices outside a compute shader"};
  }
  return missing_shapes(variant, constants, device);
}

/// All the lanes of a subgroup hold a cooperative matrix between them, so none may be idle. Empty
/// if the group's width allows that.
std::string missing_width(std::uint32_t width, std::uint32_t subgroup_size, const Limits& limits) {
  const std::uint32_t lanes = subgroup_size != 0 ? subgroup_size : limits.max_subgroup_size;
  if (lanes == 0 || width % lanes == 0) return {};
  return join({"a group size in x that is a multiple of ",
               subgroup_size != 0 ? "its subgroup size, " : "the device's max_subgroup_size, ",
               lanes, ", for its cooperative matrices, and has ", width});
}

/// What `halyard pack` makes each format from, by the start of the format's name.
constexpr auto kSources = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"spirv", "a GLSL, WGSL, HLSL, Slang or SPIR-V shader"},
    {"elf-", "a C++ kernel (.cpp) of that name, compiled for this processor"},
    {"glsl-es", "--glsl-es"},
    {"ptx", "a CUDA kernel (.cu) of that name"},
});

std::string_view source_for(const DeviceInfo& device) {
  for (const std::string& format : device.shader_formats) {
    for (const auto& [start, source] : kSources) {
      if (format.starts_with(start)) return source;
    }
  }
  return "such code as a payload";
}

/// `lacking` says what each variant needs.
Failure no_variant(const EntryPoint& entry, const DeviceInfo& device, ErrorCode code,
                   const std::string& lacking) {
  std::vector<std::string> formats;
  for (const Variant& variant : entry.variants) {
    if (std::ranges::count(formats, variant.format) == 0) formats.push_back(variant.format);
  }
  const std::string takes = listed(device.shader_formats, std::identity());
  if (std::ranges::find_first_of(formats, device.shader_formats) != formats.end()) {
    return fail(code,
                {device.name, ", which takes ", takes, ", can run none of its variants", lacking});
  }
  return fail(ErrorCode::unsupported,
              {Name{"entry point", entry.name}, " has no code for the ", device.backend,
               " backend: it has ", listed(formats, std::identity()), ", and ", device.name,
               " takes ", takes, "; pack it with ", source_for(device)});
}

}  // namespace

Result<const Variant*> choose_variant(const EntryPoint& entry, const Constants& constants,
                                      std::uint32_t subgroup_size, const DeviceInfo& device,
                                      VariantChoice& choice) {
  if (const auto lacked = std::ranges::find_if(entry.overrides, &OverrideInfo::missing);
      lacked != entry.overrides.end()) {
    return fail(ErrorCode::invalid_argument,
                {Name{"entry point", entry.name}, " uses the ", Name{"override", lacked->name},
                 ", which has no default and is given no value"});
  }
  const std::vector<bundle::ConstantValue> values = values_of(constants);
  const std::string width = missing_width(bundle::evaluate(entry.group_size[0], values).value_or(0),
                                          subgroup_size, device.limits);
  ErrorCode code = ErrorCode::unsupported;
  bool lacks_shapes = false;
  std::string lacking;
  for (const Variant& variant : entry.variants) {
    std::vector<std::string> missing = missing_for(variant, entry.stage, values, device);
    lacks_shapes |= !missing.empty() && !variant.matrices.empty();
    if (missing.empty() && uses_matrices(variant) && !width.empty()) {
      missing.push_back(width);
      code = ErrorCode::invalid_argument;
    }
    if (missing.empty()) {
      choice.reason =
          join({Name{"variant", variant.name},
                lacking.empty() ? " is the most preferred, and the device has all that it needs"
                                : " is the first that the device can run",
                lacking});
      return &variant;
    }
    lacking +=
        join({"; ", Name{"variant", variant.name}, " needs ", listed(missing, std::identity())});
    choice.passed_over.push_back({variant.name, std::move(missing)});
  }
  if (lacks_shapes && !device.matrix_shapes.empty()) {
    lacking += "; the device's shapes, as MxNxK, are " +
               listed(device.matrix_shapes, [](const MatrixShape& it) { return to_string(it); });
  }
  return no_variant(entry, device, code, lacking);
}

}  // namespace halyard::detail
