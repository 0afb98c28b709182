#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/submit/reseating.hpp"
#include "runtime/submit/submit_checks.hpp"
#include "runtime/timing/timed_work.hpp"

namespace halyard {
namespace detail {
namespace {

Result<HalyardPoint> run_once(DeviceState& device, Workspace& workspace, const GraphState& graph,
                              TimedWork& timed, const List<SlotBinding>& slots,
                              const plan::Options& options) {
  HALYARD_TRY(
      workspace.slots.bind(graph.id, graph.locals, graph.work.graphics.textures, slots, device));
  if (graph.work.commands.empty()) return device.queues.last_submitted(workspace.queue());

  const auto begun = workspace.begin(graph.work.uses.size());
  HALYARD_TRY(begun);
  plan::Footprint& footprint = **begun;
  graph.add_fixed_memory_to(footprint);
  HALYARD_TRY(workspace.slots.check_apart(graph.locals, footprint));
  workspace.slots.add_to(graph.locals, footprint);
  HALYARD_TRY(device.queues.check_unclaimed(footprint));

  Counters counted;
  device.make_plan(timed.work(), options, workspace.scratch, workspace.plan, counted);
  const Timing timing = timed.finish(workspace.plan);
  workspace.tables = graph.tables;
  std::vector<std::shared_ptr<Pipeline>> reseated;
  if (const auto& remap = workspace.plan.remap) {
    reseated = timed.pipelines();
    HALYARD_TRY(reseat(device, *remap, reseated, workspace.tables));
  }
  HALYARD_TRY(device.builder.finish(reseated.empty() ? timed.pipelines() : reseated,
                                    workspace.tables.kernels));
  workspace.slots.add_to(graph.locals, workspace.tables);
  HALYARD_TRY(workspace.heaps.provide(workspace.plan.heap_sizes, workspace.tables.resources));
  HALYARD_TRY(workspace.textures.provide(graph.work, workspace.plan, workspace.tables, counted));
  HALYARD_TRY(resolve_images(graph.images, workspace.tables.textures, workspace.tables.images));
  if (!graph.data.empty()) {
    const auto staged = workspace.ring.stage(graph.data);
    HALYARD_TRY(staged);
    workspace.tables.resources[graph.data_resource] = *staged;
  }

  auto point = workspace.run(LentPlan(workspace.plan, workspace.tables, false).get(), timing);
  if (point && !graph.data.empty()) workspace.ring.hold_until(*point);
  return point;
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Fence> Device::submit(const Graph& graph, const List<SlotBinding>& slots,
                             const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const HostZone zone(state_->host_logs, ZoneKind::submit, "submit");
    const auto state = runnable(graph, *state_);
    HALYARD_TRY(state);
    HALYARD_TRY(check_queue((*state)->retained, (*state)->work.graphics, desc.queue));
    auto profiler = profiler_for(desc.profiler, *state_);
    HALYARD_TRY(profiler);
    const auto workspace = state_->workspaces.take(desc.queue);
    HALYARD_TRY(workspace);
    const auto work = (*workspace)->zeroed.of(**state);
    HALYARD_TRY(work);
    return within_set_limits(
        state_->planning_with(Layouts::canonical, 1), [&](const auto& options) -> Result<Fence> {
          TimedWork timed(**state, **work, *profiler);
          HALYARD_TRY(timed.prepare());
          const auto point = run_once(*state_, **workspace, **state, timed, slots, options);
          HALYARD_TRY(point);
          return Internals::fence(state_, *point);
        });
  });
}

}  // namespace halyard
