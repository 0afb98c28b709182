#pragma once

#include "base/webgpu.hpp"
#include "halyard/device_info.hpp"
#include "rules/features.hpp"

namespace halyard::webgpu {

/// What a program has asked to do without, through Dawn's toggles.
struct ShaderWaivers {
  bool bounds_checks = false;
  bool zeroed_workgroup_memory = false;
};

/// All that the rules need to know about a device.
struct Caps {
  const DeviceInfo& info;
  Features features;
  WGPULimits limits;
  /// Accepts what the specification forbids only for portability's sake, and wgpu allows.
  /// docs/guides/webgpu.md has the list.
  bool lenient = false;
  ShaderWaivers waives{};
};

}  // namespace halyard::webgpu
