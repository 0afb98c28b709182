#pragma once

#include "runtime/graph/graph.hpp"

/// The checks of a graph that have to wait for its device or its queue.
namespace halyard::detail {

/// The state of a graph that has no mistake and that `device` can run.
Result<const GraphState*> runnable(const Graph& graph, const DeviceState& device);

/// Only the main queue runs kernels and takes textures.
Result<> check_queue(const Retained& retained, const plan::Graphics& graphics, Queue queue);

}  // namespace halyard::detail
