#pragma once

#include "halyard/explanation.hpp"
#include "plan/options.hpp"
#include "runtime/graph/graph.hpp"

namespace halyard::detail {

/// Plans `work`, which is the graph's after ZeroedWork, and gives the reason for each choice.
Explanation explain(const GraphState& graph, const plan::Work& work, const plan::Options& options);

}  // namespace halyard::detail
