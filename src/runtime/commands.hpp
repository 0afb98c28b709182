#pragma once

#include "runtime/graph.hpp"

/// Checks one command and appends it to a graph's Work.
namespace halyard::detail {

Result<> add_dispatch(GraphState& graph, const Kernel& kernel, const DispatchDesc& desc);
Result<> add_copy(GraphState& graph, const Range& from, const Range& to);
Result<> add_fill(GraphState& graph, const Range& range, std::uint32_t value);

}  // namespace halyard::detail
