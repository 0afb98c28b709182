#include "runtime/variant_choice.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>
#include <utility>

#include "runtime/failure.hpp"

namespace halyard::detail {
namespace {

std::vector<std::string> missing_for(const Variant& variant, const DeviceInfo& device) {
  if (std::ranges::count(device.shader_formats, variant.format) == 0)
    return {"format " + variant.format};
  std::vector<std::string> missing = variant.capabilities;
  std::erase_if(missing, [&](const std::string& name) { return device.has(name); });
  return missing;
}

/// What `halyard pack` makes each format from, by the start of the format's name.
constexpr auto kSources = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"spirv", "a GLSL, WGSL or SPIR-V shader"},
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
Failure no_variant(const EntryPoint& entry, const DeviceInfo& device, const std::string& lacking) {
  std::vector<std::string> formats;
  for (const Variant& variant : entry.variants) {
    if (std::ranges::count(formats, variant.format) == 0) formats.push_back(variant.format);
  }
  const std::string takes = listed(device.shader_formats, std::identity());
  if (std::ranges::find_first_of(formats, device.shader_formats) != formats.end()) {
    return fail(ErrorCode::unsupported,
                {device.name, ", which takes ", takes, ", can run none of its variants", lacking});
  }
  return fail(ErrorCode::unsupported,
              {Name{"entry point", entry.name}, " has no code for the ", device.backend,
               " backend: it has ", listed(formats, std::identity()), ", and ", device.name,
               " takes ", takes, "; pack it with ", source_for(device)});
}

}  // namespace

Result<const Variant*> choose_variant(const EntryPoint& entry, const DeviceInfo& device,
                                      VariantChoice& choice) {
  std::string lacking;
  for (const Variant& variant : entry.variants) {
    std::vector<std::string> missing = missing_for(variant, device);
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
  return no_variant(entry, device, lacking);
}

}  // namespace halyard::detail
