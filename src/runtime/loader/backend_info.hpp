#pragma once

#include <cstdint>

#include "halyard/backend.h"
#include "halyard/device_info.hpp"

namespace halyard::detail {

/// A backend's description of a device, in the API's terms. It must have passed `flaw_in`.
DeviceInfo device_info_from(const HalyardDeviceInfo& from, const char* backend,
                            std::uint32_t index);

}  // namespace halyard::detail
