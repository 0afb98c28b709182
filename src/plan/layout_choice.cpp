#include "plan/layout_choice.hpp"

#include <algorithm>
#include <utility>

#include "plan/fitted_layout.hpp"
#include "plan/parts.hpp"
#include "plan/signatures.hpp"
#include "plan/stretches.hpp"

namespace halyard::plan {
namespace {

std::size_t sets_with_slots(const Work& work, const Binds& bindings) {
  const auto is_slot = [&](const HalyardDescriptor& it) { return work.is_slot(it.range.resource); };
  return std::ranges::count_if(bindings.sets, [&](const HalyardSet& set) {
    return std::ranges::any_of(slice(bindings.descriptors, set.descriptors), is_slot);
  });
}

std::size_t cost_of(const Work& work, const Binds& bindings) {
  return bindings.binds.size() + bindings.sets.size() + sets_with_slots(work, bindings);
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

bool takes_too_many_sets(const Work& work, const Options& options, const Binds& bindings) {
  const std::uint64_t most = options.max_sets;
  std::uint64_t sets = std::ranges::count(bindings.sets, kNone, &HalyardSet::group);
  if (options.recordings > 1) sets += (options.recordings - 1ULL) * sets_with_slots(work, bindings);
  const auto has_offsets = [](const HalyardBind& bind) { return bind.offsets.count > 0; };
  return sets > most || std::cmp_greater(std::ranges::count_if(bindings.binds, has_offsets),
                                         most * HALYARD_OFFSET_BINDS_PER_SET);
}

/// See HalyardDeviceInfo::max_plan_sets.
void push_descriptors(const Work& work, const Options& options, BindingScratch& scratch,
                      Plan& plan) {
  list_ranges_of_groups(work, plan);
  plan.remap = lay_out_by_signature(work, options.max_pushed);
  cut_by_count(work, options.max_sets, plan);
  bind_each_command(work, true, scratch, plan);
}

}  // namespace

void choose_layouts(const Work& work, const Options& options, BindingScratch& scratch, Plan& plan) {
  const bool per_signature = options.layouts == Layouts::per_signature;
  if (options.layouts != Layouts::canonical) list_ranges_of_groups(work, plan);
  if (per_signature) plan.remap = lay_out_by_signature(work);
  bind_each_command(work, !per_signature, scratch, plan);
  if (options.layouts == Layouts::planned && options.limits.sets >= kFittedSets &&
      std::ranges::any_of(work.kernels, &Kernel::renumberable) &&
      std::ranges::none_of(work.kernels, has_table, &Kernel::places)) {
    try_fitted_layouts(work, options, plan);
  }
  if (options.max_sets != 0 &&
      (options.pushes_always || takes_too_many_sets(work, options, plan.bindings))) {
    push_descriptors(work, options, scratch, plan);
  }
}

}  // namespace halyard::plan
