#include "plan/layout_choice.hpp"

#include <algorithm>

#include "plan/fitted_layout.hpp"
#include "plan/signatures.hpp"
#include "plan/stretches.hpp"

namespace halyard::plan {
namespace {

std::size_t cost_of(const Work& work, const Binds& bindings) {
  const auto is_slot = [&](const HalyardDescriptor& it) { return work.is_slot(it.range.resource); };
  const auto holds_slot = [&](const HalyardSet& set) {
    return std::ranges::any_of(slice(bindings.descriptors, set.descriptors), is_slot);
  };
  return bindings.binds.size() + bindings.sets.size() +
         std::ranges::count_if(bindings.sets, holds_slot);
}

void try_fitted_layouts(const Work& work, const Options& options, Plan& plan) {
  const Sites sites = survey_sites(work, plan);
  const auto room = room_for_sorts(work, sites, options.limits.shape);
  if (!room) return;
  for (const Pool pool : {Pool::smallest, Pool::half, Pool::all}) {
    const Columns columns = assign_columns(work, sites, *room, pool);
    Remap remap = fit_layout(work, options, plan, sites, columns);
    StretchBinds fitted = bind_by_stretches(plan, remap);
    if (cost_of(work, fitted.bindings) < cost_of(work, plan.bindings)) {
      plan.remap = std::move(remap);
      plan.bindings = std::move(fitted.bindings);
      for (HalyardCommand& command : plan.commands) command.binds = {};
      for (const auto& [command, binds] : fitted.commands) plan.commands[command].binds = binds;
    }
    if (!columns.crowded) return;
  }
}

}  // namespace

void choose_layouts(const Work& work, const Options& options, BindingScratch& scratch, Plan& plan) {
  const bool per_signature = options.layouts == Layouts::per_signature;
  if (per_signature) plan.remap = lay_out_by_signature(work);
  bind_each_dispatch(work, !per_signature, scratch, plan);
  if (options.layouts == Layouts::planned && options.limits.sets >= kFittedSets &&
      std::ranges::any_of(work.kernels, &Kernel::renumberable)) {
    try_fitted_layouts(work, options, plan);
  }
}

}  // namespace halyard::plan
