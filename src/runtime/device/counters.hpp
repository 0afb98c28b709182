#pragma once

#include "halyard/backend.h"
#include "halyard/counters.hpp"

namespace halyard::detail {

Counters& operator+=(Counters& total, const Counters& more);

Counters counters_of(const HalyardCounters& made);

/// `totals`, with the counts of commands that one `recording` has.
Counters with_commands_of(const Counters& recording, Counters totals);

}  // namespace halyard::detail
