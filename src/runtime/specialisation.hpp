#pragma once

#include <array>
#include <vector>

#include "halyard/backend.h"
#include "halyard/device_info.hpp"
#include "halyard/kernel.hpp"

namespace halyard::detail {

/// An entry point as one device will run it with one set of constants.
struct Specialisation {
  std::vector<HalyardBinding> bindings;
  std::vector<HalyardConstant> constants;
  std::uint32_t push_size = 0;
  std::uint32_t workgroup_memory = 0;
  std::array<std::uint32_t, 3> group_size{};
  std::uint32_t subgroup_size = 0;  ///< To require of the backend, or zero.
  bool full_subgroups = false;
};

/// Converts the constants, and checks the result against the device.
Result<Specialisation> specialise(const EntryPoint& entry, const Variant& variant,
                                  const KernelDesc& desc, const DeviceInfo& device);

}  // namespace halyard::detail
