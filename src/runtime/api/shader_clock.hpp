#pragma once

#include <memory>

#include "halyard/error.hpp"
#include "runtime/timing/timed_zones.hpp"

namespace halyard::detail {

struct DeviceState;

/// Compares the clock that shaders read with the device's stamps, as no API says how they relate.
/// It fails with `unsupported` if there is no such clock, or it does not run.
Result<ShaderClock> calibrate_shader_clock(const std::shared_ptr<DeviceState>& device);

}  // namespace halyard::detail
