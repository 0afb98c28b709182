#pragma once

#include "halyard/device.hpp"
#include "runtime/timing/timed_zones.hpp"

namespace halyard::detail {

/// Compares the clock that shaders read with the device's stamps, as no API says how they relate.
/// It fails with `unsupported` if there is no such clock, or it does not run.
Result<ShaderClock> calibrate_shader_clock(const Device& device);

}  // namespace halyard::detail
