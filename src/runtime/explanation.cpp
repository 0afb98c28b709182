#include "halyard/explanation.hpp"

#include <algorithm>
#include <map>

#include "plan/costs.hpp"
#include "plan/reasons.hpp"
#include "plan/rebinding.hpp"
#include "plan/sites.hpp"
#include "runtime/bind_group.hpp"
#include "runtime/buffer.hpp"
#include "runtime/device.hpp"
#include "runtime/graph.hpp"

namespace halyard {
namespace detail {
namespace {

/// For each of the graph's resources.
std::vector<std::string> memory_names(const GraphState& graph) {
  std::map<const HalyardBuffer*, Name> buffers;
  const auto add = [&](const auto& states) {
    for (const auto& state : states) buffers.emplace(state->memory.buffer.get(), state->name());
  };
  add(graph.retained.buffers);
  for (const auto& group : graph.retained.groups) add(group->buffers);

  std::vector<std::string> names;
  names.reserve(graph.tables.resources.size());
  for (const HalyardResource& resource : graph.tables.resources) {
    names.push_back(resource.buffer != nullptr ? join({buffers[resource.buffer]}) : "");
  }
  for (const Locals::Kind kind : {Locals::Kind::slot, Locals::Kind::transient}) {
    for (const Locals::Local& local : graph.locals.all(kind)) {
      names[local.resource] = join({graph.locals.name(kind, local)});
    }
  }
  return names;
}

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
        commands.push_back(work_.commands[origin].number);
      }
    }
  }

  void list_slots() {
    const std::vector<bool> movable = plan::find_rebinding(work_, options_, plan_).movable;
    for (const Locals::Local& slot : graph_.locals.all(Locals::Kind::slot)) {
      if (slot.usage == 0) continue;
      const Name name = graph_.locals.name(Locals::Kind::slot, slot);
      out_.slots.push_back({std::string(name.label), movable[slot.resource]});
    }
  }

  void list_places() {
    const std::span<const plan::Kernel> kernels = plan::kernels_of(work_, plan_);
    const std::vector<std::uint32_t> layouts = plan::layouts_in_use(kernels);
    for (const plan::Sites::Binding& binding : plan::survey_sites(work_, plan_).bindings) {
      const plan::Kernel& kernel = kernels[binding.kernel];
      const HalyardPlace& place = kernel.places[binding.index];
      const Pipeline::Recipe& recipe = graph_.retained.pipelines[binding.kernel]->recipe;
      const auto layout = std::ranges::find(layouts, kernel.layout) - layouts.begin();
      out_.places.push_back({.kernel = recipe.label,
                             .index = binding.index,
                             .name = recipe.binding_names[binding.index],
                             .kind = static_cast<BindingKind>(place.kind),
                             .variation = binding.history.variation(work_),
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
    const std::vector<std::string> names = memory_names(graph_);
    const std::vector<std::uint32_t>& levels = scratch_.schedule.levels;
    for (const plan::Reason& reason : plan::find_reasons(work_, scratch_.placement, plan_)) {
      const auto& [resource, offset, size] = reason.bytes;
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
    const auto state = detail::runnable(graph, *state_);
    HALYARD_TRY(state);
    return detail::Explainer(**state, state_->planning_with(desc.layouts)).run();
  });
}

}  // namespace halyard
