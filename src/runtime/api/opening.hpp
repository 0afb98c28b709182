#pragma once

#include <string_view>

#include "halyard/device.hpp"

/// Opening a device that is an application's. `native` is as in HalyardInstanceDesc.
namespace halyard::detail {

Result<Device> adopt_device(std::string_view backend, const void* native, const DeviceDesc& desc);

/// As HalyardInterop::request.
Result<> request_for_device(std::string_view backend, void* native, const DeviceDesc& desc);

}  // namespace halyard::detail
