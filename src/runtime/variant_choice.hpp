#pragma once

#include "halyard/device_info.hpp"
#include "halyard/kernel.hpp"

namespace halyard::detail {

/// The first variant whose format and capabilities the device has. The error, if there is none,
/// says what each one lacks.
Result<const Variant*> choose_variant(const EntryPoint& entry, const DeviceInfo& device,
                                      VariantChoice& choice);

}  // namespace halyard::detail
