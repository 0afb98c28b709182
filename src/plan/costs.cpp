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
    switch (command.kind) {
      case HALYARD_COMMAND_DISPATCH:
      case HALYARD_COMMAND_DISPATCH_INDIRECT: ++costs.dispatches; break;
      case HALYARD_COMMAND_COPY: ++costs.copies; break;
      case HALYARD_COMMAND_FILL: ++costs.fills; break;
      default: break;
    }
    if ((command.changes & HALYARD_CHANGES_KERNEL) != 0) ++costs.pipeline_binds;
    if ((command.changes & HALYARD_CHANGES_PUSH) != 0) ++costs.push_updates;
  }
  costs.draws = plan.graphics.draws.size();
  costs.passes = plan.graphics.passes.size();
  costs.copies += plan.graphics.copies.size();
  costs.descriptor_sets = std::ranges::count(plan.bindings.sets, kNone, &HalyardSet::group);
  for (const std::uint64_t size : plan.heap_sizes) costs.transient_bytes += size;
  return costs;
}

}  // namespace halyard::plan
