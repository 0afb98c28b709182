#include "plan/costs.hpp"

#include <algorithm>

namespace halyard::plan {

std::vector<std::uint32_t> layouts_in_use(std::span<const Kernel> kernels) {
  std::vector<std::uint32_t> layouts;
  for (const Kernel& kernel : kernels) {
    const auto at = std::ranges::lower_bound(layouts, kernel.layout);
    if (at == layouts.end() || *at != kernel.layout) layouts.insert(at, kernel.layout);
  }
  return layouts;
}

Counters count_costs(const Work& work, const Plan& plan) {
  Counters costs{.barriers = plan.levels.empty() ? 0 : plan.levels.size() - 1,
                 .set_binds = plan.bindings.binds.size(),
                 .pipeline_layouts = layouts_in_use(kernels_of(work, plan)).size(),
                 .native_pipelines = work.kernels.size(),
                 .descriptor_writes = plan.bindings.descriptors.size()};
  for (const HalyardCommand& command : plan.commands) {
    if (command.kernel != kNone) ++costs.dispatches;
    if (command.kind == HALYARD_COMMAND_COPY) ++costs.copies;
    if (command.kind == HALYARD_COMMAND_FILL) ++costs.fills;
    if ((command.changes & HALYARD_CHANGES_KERNEL) != 0) ++costs.pipeline_binds;
    if ((command.changes & HALYARD_CHANGES_PUSH) != 0) ++costs.push_updates;
  }
  costs.descriptor_sets = std::ranges::count(plan.bindings.sets, kNone, &HalyardSet::group);
  for (const std::uint64_t size : plan.heap_sizes) costs.transient_bytes += size;
  return costs;
}

}  // namespace halyard::plan
