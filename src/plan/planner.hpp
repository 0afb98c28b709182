#pragma once

#include "plan/bindings.hpp"
#include "plan/buckets.hpp"
#include "plan/dependencies.hpp"
#include "plan/options.hpp"
#include "plan/ordering.hpp"
#include "plan/plan.hpp"
#include "plan/schedule.hpp"
#include "plan/transients.hpp"
#include "plan/transitions.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// The steps' working memory. It carries nothing from one plan to the next but its capacity.
struct Scratch {
  ScheduleScratch scheduling;
  Schedule schedule;
  TransientScratch transients;
  Placement placement;
  TransitionScratch transitions;
  Buckets levels;  ///< Without the followers of passes.
  OrderScratch ordering;
  BindingScratch bindings;
  DependencyScratch dependencies;
};

/// Replaces `plan` with one for `work`. With canonical layouts it allocates only to grow `scratch`
/// and `plan`.
void make_plan(const Work& work, const Options& options, Scratch& scratch, Plan& plan);

}  // namespace halyard::plan
