#pragma once

#include <span>
#include <string>
#include <vector>

#include "bundle/size.hpp"
#include "halyard/device_info.hpp"
#include "halyard/entry_point.hpp"

/// What a variant's cooperative matrices ask of a device.
namespace halyard::detail {

bool uses_matrices(const Variant& variant);

/// Describes each use that fits none of the device's shapes under these constants.
std::vector<std::string> missing_shapes(const Variant& variant,
                                        std::span<const bundle::ConstantValue> constants,
                                        const DeviceInfo& device);

}  // namespace halyard::detail
