#pragma once

#include "device/device.hpp"

/// What has to happen once at the end of a device's life: its threads end, its pipeline cache is
/// saved, and its trace and counters are written. Many programs exit without releasing the device.
namespace halyard::webgpu {

void close_at_exit(Device& device);
/// Does nothing the second time.
void close(Device& device);

}  // namespace halyard::webgpu
