#include "runtime/submit/prepare.hpp"

#include "runtime/timing/timed_work.hpp"

namespace halyard::detail {

Result<PlanHolder::Prepared> PlanHolder::prepare(const PlanSource& source,
                                                 const plan::Options& options,
                                                 plan::Scratch& scratch, Counters& counted) {
  const GraphState& graph = source.graph;
  TimedWork timed(graph, source.work, source.profiler);
  HALYARD_TRY(timed.prepare());
  pipelines_.device.make_plan(timed.work(), options, scratch, plan_, counted);
  Prepared prepared{timed.finish(plan_), timed.take_pipelines()};
  tables_ = graph.tables;
  if (plan_.commands.empty()) return prepared;

  std::vector<std::shared_ptr<Pipeline>>& replaced = prepared.pipelines;
  if (plan_.remap) {
    if (replaced.empty()) replaced = graph.retained.pipelines;
    HALYARD_TRY(use_planned_layouts(*plan_.remap, replaced));
  }
  HALYARD_TRY(pipelines_.threads.finish(replaced.empty() ? graph.retained.pipelines : replaced,
                                        tables_.kernels));
  HALYARD_TRY(provide_buffers(graph));
  HALYARD_TRY(textures_.provide(graph.work, plan_, tables_, counted));
  HALYARD_TRY(resolve_images(graph.images, tables_.textures, tables_.images));
  return prepared;
}

Result<> PlanHolder::use_planned_layouts(const plan::Remap& remap,
                                         std::vector<std::shared_ptr<Pipeline>>& pipelines) {
  for (const plan::Layout& layout : remap.layouts) {
    const auto handle = pipelines_.device.layout(layout);
    HALYARD_TRY(handle);
    tables_.layouts.push_back(*handle);
  }
  for (std::size_t index = 0; index < remap.kernels.size(); ++index) {
    const plan::Kernel& kernel = remap.kernels[index];
    if (kernel.layout < remap.first_layout) continue;
    pipelines[index] = pipelines_.table.reseat(
        *pipelines[index],
        {{kernel.places.begin(), kernel.places.end()}, {kernel.sets.begin(), kernel.sets.end()}},
        tables_.layouts[kernel.layout]);
  }
  return {};
}

}  // namespace halyard::detail
