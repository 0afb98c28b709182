#pragma once

#include <vector>

#include "halyard/backend_array.hpp"
#include "plan/plan.hpp"

namespace halyard::detail {

/// The backend's objects behind the numbers in a plan. It owns none of them.
struct Tables {
  std::vector<HalyardResource> resources;
  std::vector<HalyardKernel*> kernels;
  std::vector<HalyardLayout*> layouts;
  std::vector<HalyardGroup*> groups;
};

inline HalyardPlan lend(const plan::Plan& plan, const Tables& tables, bool replayed) {
  using abi::array_of;
  return {.struct_size = sizeof(HalyardPlan),
          .replayed = replayed,
          .commands = array_of(plan.commands),
          .levels = array_of(plan.levels),
          .ranges = array_of(plan.ranges),
          .push = array_of(plan.push),
          .dependencies = array_of(plan.dependencies),
          .binds = array_of(plan.bindings.binds),
          .bound_sets = array_of(plan.bindings.bound_sets),
          .offsets = array_of(plan.bindings.offsets),
          .sets = array_of(plan.bindings.sets),
          .descriptors = array_of(plan.bindings.descriptors),
          .resources = array_of(tables.resources),
          .kernels = array_of(tables.kernels),
          .layouts = array_of(tables.layouts),
          .groups = array_of(tables.groups)};
}

}  // namespace halyard::detail
