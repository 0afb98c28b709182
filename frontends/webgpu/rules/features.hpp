#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "base/webgpu.hpp"
#include "halyard/device_info.hpp"

namespace halyard::webgpu {

/// A set of WGPUFeatureName and WGPUNativeFeature values.
class Features {
 public:
  /// All that a device can give.
  static Features of(const DeviceInfo& device);

  /// The requested features, and those that they imply. Fails if one is not in this set.
  Features subset(std::span<const WGPUFeatureName> requested) const;

  bool has(auto feature) const { return values_.contains(static_cast<std::uint32_t>(feature)); }
  /// For a program's question, which may be about a feature of Dawn's that is never listed.
  bool answers_to(std::uint32_t feature) const;
  void require(auto feature, std::string_view what) const {
    require_value(static_cast<std::uint32_t>(feature), what);
  }

  std::vector<WGPUFeatureName> list() const;
  /// The capabilities that shaders must not use, because their features are not in this set.
  std::vector<std::string_view> barred_from_shaders() const;

 private:
  void require_value(std::uint32_t feature, std::string_view what) const;

  std::set<std::uint32_t> values_;
};

/// The quoted name of the feature for one of Features::barred_from_shaders.
std::string feature_that_allows(std::string_view capability);

}  // namespace halyard::webgpu
