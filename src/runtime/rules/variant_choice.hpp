#pragma once

#include "halyard/device_info.hpp"
#include "halyard/kernel.hpp"
#include "runtime/rules/specialisation.hpp"

namespace halyard::detail {

/// The first variant that the device can run with these constants and this required subgroup size,
/// or zero. The error, if there is none, says what each one lacks.
Result<const Variant*> choose_variant(const EntryPoint& entry, const Constants& constants,
                                      std::uint32_t subgroup_size, const DeviceInfo& device,
                                      VariantChoice& choice);

}  // namespace halyard::detail
