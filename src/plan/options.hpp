#pragma once

#include <cstdint>

#include "halyard/layouts.hpp"
#include "plan/layout.hpp"
#include "plan/transients.hpp"

namespace halyard::plan {

struct Options {
  bool reorder = true;
  bool sets = true;           ///< HALYARD_PLAN_SETS
  bool dependencies = false;  ///< HALYARD_PLAN_DEPENDENCIES
  std::uint32_t rebinds = 0;  ///< As HalyardDeviceInfo::rebinds.
  Layouts layouts = Layouts::canonical;
  LayoutLimits limits{};
  HeapLimits heaps{};
  std::uint64_t transient_budget = UINT64_MAX;  ///< As in DeviceDesc.
};

}  // namespace halyard::plan
