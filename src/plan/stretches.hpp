#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "plan/plan.hpp"

namespace halyard::plan {

struct StretchBinds {
  Binds bindings;
  /// The commands that bind anything, in order, each with its HalyardCommand::binds.
  std::vector<std::pair<std::uint32_t, HalyardSpan>> commands;
};

/// Binds for whole stretches of dispatches at once.
///
/// A dispatch cares only about its own places. So the commands are cut into the fewest stretches in
/// which no place is wanted for two ranges, and each starts by binding what all of it needs.
/// Successive stretches then share a set for as long as their descriptors do not disagree.
StretchBinds bind_by_stretches(const Plan& plan, const Remap& remap);

}  // namespace halyard::plan
