#pragma once

#include <cstdint>

#include "base/webgpu.hpp"
#include "halyard/device_info.hpp"

namespace halyard::webgpu {

inline constexpr std::uint32_t kMaxBindGroups = 8;
inline constexpr std::uint32_t kMaxImmediateSize = 256;

/// The best limits that a device can give.
WGPULimits limits_of(const DeviceInfo& device);

/// The specification's defaults, raised to `requested`, which may be null. Fails if one is beyond
/// `best`. If `may_lower`, a request can also be below the default, as it can with wgpu.
WGPULimits choose_limits(const WGPULimits& best, const WGPULimits* requested, bool may_lower);

/// Fills in the caller's struct, and the structs that are chained to it.
void write_limits(const WGPULimits& limits, WGPULimits& out);

}  // namespace halyard::webgpu
