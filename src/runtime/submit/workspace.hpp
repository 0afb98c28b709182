#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "plan/planner.hpp"
#include "runtime/device/owned.hpp"
#include "runtime/submit/bound_tables.hpp"
#include "runtime/submit/prepare.hpp"
#include "runtime/submit/record_threads.hpp"
#include "runtime/submit/slots.hpp"
#include "runtime/submit/staging_ring.hpp"
#include "runtime/submit/transient_heaps.hpp"
#include "runtime/submit/zeroed_work.hpp"

namespace halyard::detail {

/// A graph that has passed `runnable`, and its slot bindings.
struct GraphRun {
  const GraphState* graph;
  const List<SlotBinding>* slots;
};

/// For an error about one of a submission's graphs. It says which, if there are several.
Failure about_graph(std::size_t index, std::size_t count, const Error& error);

/// All that one thread needs to run work once on one queue, kept from one submission to the next so
/// that none allocates.
class Workspace final : PlanHolder {
 public:
  Workspace(Pipelines& pipelines, RecordThreads& threads, std::uint32_t queue)
      : PlanHolder(pipelines),
        ring(pipelines.device, queue),
        device_(pipelines.device),
        threads_(threads),
        queue_(queue) {}

  std::uint32_t queue() const { return queue_; }

  /// Starts a submission, and returns its empty footprint to be filled in.
  Result<plan::Footprint*> begin(std::size_t extents);
  /// Records and submits what was begun.
  Result<HalyardPoint> run(const HalyardPlan& lent, const Timing& timing);
  /// Plans and records each graph, and submits them all or none.
  Result<HalyardPoint> run_once(std::span<const GraphRun> runs,
                                const std::shared_ptr<ProfilerState>& profiler);
  /// False if there was nothing to give back.
  bool release_transients();

  StagingRing ring;
  Allocation read_back;

 private:
  struct Frame {
    /// As many as a submission has ever had.
    std::vector<std::shared_ptr<HalyardRecording>> recordings;
    std::weak_ptr<ProfilerState> reader;  ///< Of its times, if it was timed.
    std::shared_ptr<plan::Footprint> footprint = std::make_shared<plan::Footprint>();
    std::uint64_t until = 0;
  };

  /// What the recordings of the submission that was begun refer to, and nothing else keeps.
  struct Unsubmitted {
    std::vector<Timing> timings;  ///< One for each recording.
    std::vector<std::shared_ptr<Pipeline>> pipelines;
    std::vector<Allocation> heaps;
    std::vector<BoundTables> tables;  ///< For each graph. They are released, not removed.
  };
  /// Empties `unsubmitted_`, however a submission ends.
  struct Forget {
    void operator()(Unsubmitted* unsubmitted) const;
  };

  /// Binds a graph's slots and tables, and adds all that it uses to the submission's footprint.
  Result<> admit(const GraphRun& run, std::size_t index, plan::Footprint& footprint);
  Result<> record_graph(const GraphState& graph, const std::shared_ptr<ProfilerState>& profiler);
  /// Adds a recording to the submission that was begun.
  Result<> record(const HalyardPlan& lent, const std::shared_ptr<ProfilerState>& profiler);
  Result<HalyardPoint> submit(std::span<const Timing> timings);
  Result<> provide_buffers(const GraphState& graph) override;

  DeviceState& device_;
  RecordThreads& threads_;
  std::uint32_t queue_;
  TransientHeaps heaps_{device_};
  ZeroedWork zeroed_;
  plan::Work with_tables_;
  plan::Scratch scratch_;
  std::vector<BoundSlots> slots_;  ///< For each graph.
  plan::Footprint graph_footprint_;
  // Of the graph that is being recorded.
  std::size_t graph_index_ = 0;
  std::uint64_t data_offset_ = 0;  ///< In the submission's block of the ring.
  std::vector<HalyardRecording*> recorded_;
  Unsubmitted unsubmitted_;
  std::vector<Frame> frames_;
  std::size_t current_ = 0;
  std::size_t submissions_ = 0;
};

/// Lends each thread a Workspace of its own, so that threads plan and record side by side, and one
/// that waits for staging space holds up no other.
class WorkspacePool {
 public:
  struct Return {
    WorkspacePool* pool;
    void operator()(Workspace* workspace) const;
  };
  using Lease = std::unique_ptr<Workspace, Return>;

  WorkspacePool(Pipelines& pipelines, RecordThreads& threads)
      : pipelines_(pipelines), threads_(threads) {}

  Result<Lease> take(Queue queue);
  /// Gives back the transients of the workspaces that are not lent out, and says if there were any.
  bool release_idle_transients();

 private:
  Pipelines& pipelines_;
  RecordThreads& threads_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> all_;
  std::array<std::vector<Workspace*>, HALYARD_QUEUE_COUNT> idle_;
};

}  // namespace halyard::detail
