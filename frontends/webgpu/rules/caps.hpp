#pragma once

#include "base/webgpu.hpp"
#include "halyard/device_info.hpp"
#include "rules/features.hpp"

namespace halyard::webgpu {

/// All that the rules need to know about a device.
struct Caps {
  const DeviceInfo& info;
  Features features;
  WGPULimits limits;
  /// Accepts what the specification forbids only for portability's sake, and wgpu allows.
  /// docs/guides/webgpu.md has the list.
  bool lenient = false;
};

}  // namespace halyard::webgpu
