#pragma once

#include "plan/bindings.hpp"
#include "plan/options.hpp"

namespace halyard::plan {

/// Sets the plan's remap and bindings, and its commands' binds, as `options.layouts` asks.
///
/// A fitted layout costs a pipeline compile for each kernel. It is taken only if its set binds and
/// sets together are fewer than the canonical layouts'. A set that holds a slot counts twice, as
/// each new binding writes it again.
void choose_layouts(const Work& work, const Options& options, BindingScratch& scratch, Plan& plan);

}  // namespace halyard::plan
