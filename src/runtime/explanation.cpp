#include "halyard/explanation.hpp"

#include <algorithm>

#include "plan/costs.hpp"
#include "plan/reasons.hpp"
#include "plan/rebinding.hpp"
#include "plan/sites.hpp"
#include "runtime/device.hpp"
#include "runtime/limit_rules.hpp"
#include "runtime/runnable.hpp"

namespace halyard {
namespace detail {
namespace {

class Explainer {
 public:
  Explainer(const GraphState& graph, const plan::Options& options)
      : graph_(graph), work_(graph.work), options_(options) {}

  Explanation run() && {
    out_.as_written = costs_with(false, Layouts::per_signature);
    out_.canonical = costs_with(options_.reorder, Layouts::canonical);
    out_.chosen = costs_with(options_.reorder, options_.layouts);
    if (plan_.remap) out_.layouts = options_.layouts;
    list_levels();
    list_slots();
    if (options_.sets) list_places();
    list_dependencies();
    return std::move(out_);
  }

 private:
  /// Leaves that plan in `plan_`, without dependencies and so without joins.
  Counters costs_with(bool reorder, Layouts layouts) {
    plan::Options options = options_;
    options.reorder = reorder;
    options.layouts = layouts;
    options.dependencies = false;
    plan::make_plan(work_, options, scratch_, plan_);
    Counters costs = plan::count_costs(work_, plan_);
    if (!options.sets) costs.pipeline_layouts = 0;
    if (options_.dependencies) costs.barriers = 0;
    return costs;
  }

  void list_levels() {
    for (const HalyardLevel& level : plan_.levels) {
      std::vector<std::uint32_t>& commands = out_.levels.emplace_back().commands;
      for (const std::uint32_t origin : plan::slice(plan_.origins, level.commands)) {
        const plan::Command& command = work_.commands[origin];
        if (!plan::follows_pass(command.kind)) commands.push_back(command.number);
      }
    }
  }

  void list_slots() {
    const std::vector<bool> movable = plan::find_rebinding(work_, options_, plan_).movable;
    for (const Locals::Local& slot : graph_.locals.all(Locals::Kind::slot)) {
      if (slot.usage == 0) continue;
      const Name name = graph_.locals.name(Locals::Kind::slot, slot);
      out_.used_slots.push_back({std::string(name.label), movable[slot.resource]});
    }
  }

  void list_places() {
    const std::span<const plan::Kernel> kernels = plan::kernels_of(work_, plan_);
    const std::vector<std::uint32_t> layouts = plan::layouts_in_use(kernels);
    for (const plan::Sites::Binding& binding : plan::survey_sites(work_, plan_).bindings) {
      const plan::Kernel& kernel = kernels[binding.kernel];
      const HalyardPlace& place = kernel.places[binding.index];
      const Pipeline& pipeline = *graph_.retained.pipelines[binding.kernel];
      const auto kind = static_cast<BindingKind>(place.kind);
      const Variation variation = binding.history.variation(work_);
      const auto layout = std::ranges::find(layouts, kernel.layout) - layouts.begin();
      out_.places.push_back({.kernel = pipeline.label,
                             .index = binding.index,
                             .name = pipeline.recipe->binding_names[binding.index],
                             .kind = kind,
                             .variation = variation == Variation::offset && !is_buffer(kind)
                                              ? Variation::buffer
                                              : variation,
                             .dispatches = binding.history.sites,
                             .layout = static_cast<std::uint32_t>(layout),
                             .set = place.set,
                             .binding = place.binding,
                             .dynamic = (place.flags & HALYARD_PLACE_DYNAMIC) != 0});
    }
  }

  /// A barrier's reason is the most telling dependency on the level just before it.
  void list_dependencies() {
    plan::find_dependencies(work_, scratch_.placement, scratch_.dependencies, plan_);
    const std::vector<std::string> names = graph_.memory_names();
    const std::vector<std::uint32_t>& levels = scratch_.schedule.levels;
    for (const plan::Reason& reason : plan::find_reasons(work_, scratch_.placement, plan_)) {
      auto [resource, offset, size] = reason.bytes;
      if (resource != plan::kNone && work_.resources[resource].texture != plan::kNone)
        offset = size = 0;
      out_.dependencies.push_back({work_.commands[reason.earlier].number,
                                   work_.commands[reason.later].number, reason.hazard,
                                   resource == plan::kNone ? "" : names[resource], offset, size});
      auto& barrier = out_.levels[levels[reason.later]].barrier;
      if (levels[reason.earlier] + 1 == levels[reason.later] &&
          (!barrier || reason.hazard < barrier->hazard)) {
        barrier = out_.dependencies.back();
      }
    }
  }

  const GraphState& graph_;
  const plan::Work& work_;
  const plan::Options options_;
  plan::Scratch scratch_;
  plan::Plan plan_;
  Explanation out_;
};

}  // namespace
}  // namespace detail

Result<Explanation> Device::explain(const Graph& graph, const ProgramDesc& desc) const {
  return with_device(state_, [&]() -> Result<Explanation> {
    HALYARD_TRY(detail::check_known("ProgramDesc::layouts", desc.layouts, Layouts::per_signature));
    const auto state = detail::runnable(graph, *state_);
    HALYARD_TRY(state);
    return detail::Explainer(**state, state_->planning_with(desc.layouts)).run();
  });
}

}  // namespace halyard
