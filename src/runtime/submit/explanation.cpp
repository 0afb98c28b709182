#include "runtime/submit/explanation.hpp"

#include <algorithm>

#include "plan/costs.hpp"
#include "plan/planner.hpp"
#include "plan/reasons.hpp"
#include "plan/rebinding.hpp"
#include "plan/sites.hpp"

namespace halyard::detail {
namespace {

class Explainer {
 public:
  Explainer(const GraphState& graph, const plan::Work& work, const plan::Options& options)
      : graph_(graph), work_(work), options_(options), numbers_(work.commands.size()) {
    for (std::size_t index = numbers_.size(); index-- > 0;) {
      numbers_[index] = is_zeroing(index) ? numbers_[index + 1] : work.commands[index].number;
    }
  }

  Explanation run() && {
    out_.as_written = costs_with(false, Layouts::per_signature);
    out_.canonical = costs_with(options_.reorder, Layouts::canonical);
    out_.chosen = costs_with(options_.reorder, options_.layouts);
    if (plan_.remap) out_.layouts = options_.layouts;
    if (!plan_.bindings.sets.empty() && plan::is_pushed(plan_, plan_.bindings.sets.front())) {
      out_.layouts = Layouts::per_signature;
    }
    list_levels();
    list_slots();
    if (options_.sets) list_places();
    list_dependencies();
    return std::move(out_);
  }

 private:
  bool is_zeroing(std::size_t command) const {
    return work_.commands[command].number == plan::kNone;
  }

  /// Of a texture, the offset and size are zero.
  Explanation::Zeroing describe(std::uint32_t command, const HalyardRange& bytes) const {
    if (bytes.resource == plan::kNone) return {numbers_[command]};
    if (work_.resources[bytes.resource].texture != plan::kNone)
      return {numbers_[command], names_[bytes.resource]};
    return {numbers_[command], names_[bytes.resource], bytes.offset, bytes.size};
  }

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
      Explanation::Level& listed = out_.levels.emplace_back();
      for (const std::uint32_t origin : plan::slice(plan_.origins, level.commands)) {
        const plan::Command& command = work_.commands[origin];
        if (is_zeroing(origin)) {
          const plan::Use& use = work_.uses[command.uses.first];
          listed.zeroings.push_back(
              describe(origin, {use.resource, use.begin, use.end - use.begin}));
        } else if (!plan::follows_pass(command.kind)) {
          listed.commands.push_back(command.number);
        }
      }
    }
  }

  void list_slots() {
    using enum GraphResources::Kind;
    const plan::Rebinding rebinding = plan::find_rebinding(work_, options_, plan_);
    for (const GraphResources::Kind kind : {slot, push}) {
      for (const GraphResources::Local& local : graph_.locals.all(kind)) {
        if (local.usage == 0) continue;
        out_.used_slots.push_back(
            {std::string(graph_.locals.name(kind, local).label),
             kind == push ? rebinding.push : rebinding.movable[local.resource]});
      }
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
    const std::vector<std::uint32_t>& levels = scratch_.schedule.levels;
    for (const plan::Reason& reason : plan::find_reasons(work_, scratch_.placement, plan_)) {
      auto [later, memory, offset, size] = describe(reason.later, reason.bytes);
      const auto hazard = is_zeroing(reason.earlier) ? Explanation::Hazard::zeroed : reason.hazard;
      const Explanation::Dependency dependency{numbers_[reason.earlier], later,  hazard,
                                               std::move(memory),        offset, size};
      // The steps that generate mipmaps are one command.
      if (!is_zeroing(reason.earlier) && numbers_[reason.earlier] != later) {
        out_.dependencies.push_back(dependency);
      }
      auto& barrier = out_.levels[levels[reason.later]].barrier;
      if (levels[reason.earlier] + 1 == levels[reason.later] &&
          (!barrier || hazard < barrier->hazard)) {
        barrier = dependency;
      }
    }
  }

  const GraphState& graph_;
  const plan::Work& work_;
  const plan::Options options_;
  const std::vector<std::string> names_ = graph_.memory_names();
  /// Of each command as its user counts. A zeroing has that of the command that it is for.
  std::vector<std::uint32_t> numbers_;
  plan::Scratch scratch_;
  plan::Plan plan_;
  Explanation out_;
};

}  // namespace

Explanation explain(const GraphState& graph, const plan::Work& work, const plan::Options& options) {
  return Explainer(graph, work, options).run();
}

}  // namespace halyard::detail
