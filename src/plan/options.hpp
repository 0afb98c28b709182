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
  std::uint32_t max_sets = 0;    ///< As HalyardDeviceInfo::max_plan_sets.
  std::uint32_t max_pushed = 0;  ///< As HalyardDeviceInfo::max_pushed_descriptors.
  std::uint32_t recordings = 1;  ///< Each has its own copy of the sets that hold a slot.
  bool pushes_always = false;    ///< Not only past `max_sets`.
  std::uint32_t threads = 1;     ///< That will record the plan.
  HeapLimits heaps{};
  std::uint64_t transient_budget = UINT64_MAX;  ///< As in DeviceDesc.
};

}  // namespace halyard::plan
