#pragma once

#include "runtime/graph/graph.hpp"
#include "runtime/resources/bind_group.hpp"

/// The checks of a graph that have to wait for its device or its queue.
namespace halyard::detail {

/// The state of a graph that has no mistake and that `device` can run.
Result<const GraphState*> runnable(const Graph& graph, const DeviceState& device);

/// Calls `visit` with each Destroyable that a graph's commands give to the backend, other than
/// through slots, until it returns an error.
template <class Visit>
Result<> for_each_resource(const Retained& retained, Visit visit) {
  const auto visit_all = [&](const auto& holder) -> Result<> {
    for (const auto& buffer : holder.buffers) HALYARD_TRY(visit(*buffer));
    for (const auto& texture : holder.textures) HALYARD_TRY(visit(*texture));
    return {};
  };
  for (const auto& group : retained.groups) {
    if (const Result<> done = visit_all(*group); !done) return fail({group->name()}, done.error());
  }
  return visit_all(retained);
}

Result<> check_none_destroyed(const Retained& retained);

/// Only the main queue runs kernels, takes textures and writes timestamps.
Result<> check_queue(const Retained& retained, const plan::Graphics& graphics, Queue queue);

}  // namespace halyard::detail
