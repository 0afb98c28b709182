#include "runtime/variant_choice.hpp"

#include <algorithm>
#include <functional>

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
  return fail(ErrorCode::unsupported,
              {device.name, ", which takes ", listed(device.shader_formats, std::identity()),
               ", can run none of its variants", lacking.empty() ? "; it has none" : lacking});
}

}  // namespace halyard::detail
