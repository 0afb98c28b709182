#pragma once

#include <memory>
#include <vector>

#include "runtime/graph/graph.hpp"
#include "runtime/pipelines/pipelines.hpp"
#include "runtime/submit/transient_textures.hpp"
#include "runtime/timing/profiler.hpp"

/// The steps from a graph to a plan that a backend can record, which a Program and a one-shot
/// submission share. They differ in where the memory comes from.
namespace halyard::detail {

/// A graph that has passed `runnable`.
struct PlanSource {
  const GraphState& graph;
  const plan::Work& work;                   ///< The graph's, after ZeroedWork.
  std::shared_ptr<ProfilerState> profiler;  ///< Null if the plan is not to be timed.
};

/// Holds a plan and the backend objects that it refers to. A subclass provides its buffers.
class PlanHolder {
 public:
  /// What must be kept for as long as the plan is submitted. It is not kept here, as a profiler
  /// holds its device, and a device holds its workspaces.
  struct Prepared {
    Timing timing;
    std::vector<std::shared_ptr<Pipeline>> pipelines;  ///< Empty if the graph's own are used.
  };

 protected:
  explicit PlanHolder(Pipelines& pipelines) : pipelines_(pipelines), textures_(pipelines.device) {}
  ~PlanHolder() = default;

  /// Plans the work, builds its pipelines, and provides its memory and its texture views.
  Result<Prepared> prepare(const PlanSource& source, const plan::Options& options,
                           plan::Scratch& scratch, Counters& counted);

  Pipelines& pipelines_;
  plan::Plan plan_;
  BackendObjects tables_;
  TransientTextures textures_;

 private:
  /// Puts buffers in `tables_` for the graph's data, and then for each of the plan's heaps.
  virtual Result<> provide_buffers(const GraphState& graph) = 0;
  /// Swaps pipelines for ones in the layouts that the plan has chosen. Plans that agree share them.
  Result<> use_planned_layouts(const plan::Remap& remap,
                               std::vector<std::shared_ptr<Pipeline>>& pipelines);
};

/// Calls `attempt` with the planner's options. If the driver runs out of descriptor sets, it calls
/// it again with options that push descriptors instead.
template <class Attempt>
auto within_set_limits(plan::Options options, Attempt attempt) {
  auto result = attempt(options);
  if (result || options.max_sets == 0 || result.error().code != ErrorCode::limit_exceeded) {
    return result;
  }
  options.pushes_always = true;
  return attempt(options);
}

}  // namespace halyard::detail
