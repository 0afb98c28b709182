#include <algorithm>
#include <bit>

#include "runtime/device.hpp"
#include "runtime/graph.hpp"
#include "runtime/internals.hpp"

namespace halyard {
namespace detail {
namespace {

/// Past this, a heap grows to what is asked and no further: doubling would waste too much.
constexpr std::uint64_t kHeapGranule = std::uint64_t{64} << 20;

/// Appends the heaps that the workspace's plan needs to its resources.
Result<> provide_heaps(DeviceState& device, Workspace& workspace) {
  const std::vector<std::uint64_t>& sizes = workspace.plan.heap_sizes;
  if (workspace.heaps.size() < sizes.size()) workspace.heaps.resize(sizes.size());
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    Allocation& heap = workspace.heaps[index];
    if (heap.size < sizes[index]) {
      heap = {};
      const std::uint64_t size =
          std::min({std::bit_ceil(sizes[index]), plan::align_up(sizes[index], kHeapGranule),
                    device.planning.heaps.max_size});
      auto grown = device.allocate("one-shot transients", size, Intent::device);
      HALYARD_TRY(grown);
      heap = std::move(*grown);
      device.count({.transient_bytes = size});
    }
    workspace.tables.resources.push_back({.buffer = heap.buffer.get()});
  }
  return {};
}

Result<HalyardPoint> run_once(DeviceState& device, Workspace& workspace, const GraphState& graph,
                              const List<SlotBinding>& slots) {
  HALYARD_TRY(workspace.slots.bind(graph.id, graph.locals, slots, device));
  if (graph.work.commands.empty()) return device.timeline.last_submitted(workspace.queue());

  const auto begun = workspace.begin(graph.work.uses.size());
  HALYARD_TRY(begun);
  plan::Footprint& footprint = **begun;
  graph.add_fixed_buffers_to(footprint);
  HALYARD_TRY(workspace.slots.check_apart(graph.locals, footprint));
  workspace.slots.add_to(graph.locals, footprint);
  HALYARD_TRY(device.timeline.check_unclaimed(footprint));

  Counters counted;
  device.make_plan(graph.work, workspace.scratch, workspace.plan, counted);
  workspace.tables = graph.tables;
  HALYARD_TRY(device.builder.finish(graph.retained.pipelines, workspace.tables.kernels));
  workspace.slots.add_to(graph.locals, workspace.tables.resources);
  HALYARD_TRY(provide_heaps(device, workspace));
  if (!graph.data.empty()) {
    const auto staged = workspace.ring.stage(graph.data);
    HALYARD_TRY(staged);
    workspace.tables.resources[graph.data_resource] = *staged;
  }

  auto point = workspace.run(lend(workspace.plan, workspace.tables, false));
  if (point && !graph.data.empty()) workspace.ring.hold_until(*point);
  return point;
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Fence> Device::submit(const Graph& graph, const List<SlotBinding>& slots,
                             const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const auto state = runnable(graph, *state_);
    HALYARD_TRY(state);
    HALYARD_TRY(check_queue((*state)->retained, desc.queue));
    const auto workspace = state_->workspaces.take(desc.queue);
    HALYARD_TRY(workspace);
    const auto point = run_once(*state_, **workspace, **state, slots);
    HALYARD_TRY(point);
    return Internals::fence(state_, *point);
  });
}

}  // namespace halyard
