#pragma once

#include <array>
#include <span>
#include <vector>

#include "bundle/size.hpp"
#include "halyard/backend.h"
#include "halyard/device_info.hpp"
#include "halyard/kernel.hpp"

namespace halyard::detail {

/// A value for each of an entry point's constants, in its order.
using Constants = std::vector<HalyardConstant>;

/// For each entry point. A value goes to all of them that have its name or id, and one must.
Result<std::vector<Constants>> convert_constants(std::span<const EntryPoint* const> entries,
                                                 std::span<const Constant> given);

/// As sizes take them.
std::vector<bundle::ConstantValue> values_of(const Constants& constants);

/// An entry point's group as one device will run it with one set of constants.
struct Workgroup {
  std::array<std::uint32_t, 3> size{};
  std::uint32_t memory = 0;
  std::uint32_t subgroup_size = 0;  ///< To require of the backend, or zero.
  std::uint32_t full_subgroups = 0;
};

/// Checks against the device all the sizes that constants decide.
Result<Workgroup> specialise(const EntryPoint& entry, const Variant& variant,
                             const Constants& constants, std::uint32_t subgroup_size,
                             const DeviceInfo& device);

}  // namespace halyard::detail
