#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "plan/planner.hpp"
#include "runtime/device/owned.hpp"
#include "runtime/submit/prepare.hpp"
#include "runtime/submit/slots.hpp"
#include "runtime/submit/staging_ring.hpp"
#include "runtime/submit/transient_heaps.hpp"
#include "runtime/submit/zeroed_work.hpp"

namespace halyard::detail {

/// All that one thread needs to run work once on one queue, kept from one submission to the next so
/// that none allocates.
class Workspace final : PlanHolder {
 public:
  Workspace(Pipelines& pipelines, std::uint32_t queue)
      : PlanHolder(pipelines),
        ring(pipelines.device, queue),
        device_(pipelines.device),
        queue_(queue) {}

  std::uint32_t queue() const { return queue_; }

  /// Starts a submission, and returns its empty footprint to be filled in.
  Result<plan::Footprint*> begin(std::size_t extents);
  /// Records and submits what was begun.
  Result<HalyardPoint> run(const HalyardPlan& lent, const Timing& timing);
  /// Plans, records and submits a graph that has passed `runnable`.
  Result<HalyardPoint> run_once(const GraphState& graph, const List<SlotBinding>& slots,
                                std::shared_ptr<ProfilerState> profiler);
  /// False if there was nothing to give back.
  bool release_transients();

  StagingRing ring;
  Allocation read_back;

 private:
  struct Frame {
    std::shared_ptr<HalyardRecording> recording;
    std::weak_ptr<ProfilerState> reader;  ///< Of its times, if it was timed.
    std::shared_ptr<plan::Footprint> footprint = std::make_shared<plan::Footprint>();
    std::uint64_t until = 0;
  };

  Result<HalyardPoint> attempt_once(const PlanSource& source, const List<SlotBinding>& slots,
                                    const plan::Options& options);
  Result<> provide_buffers(const GraphState& graph) override;

  DeviceState& device_;
  std::uint32_t queue_;
  TransientHeaps heaps_{device_};
  ZeroedWork zeroed_;
  plan::Scratch scratch_;
  BoundSlots slots_;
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

  explicit WorkspacePool(Pipelines& pipelines) : pipelines_(pipelines) {}

  Result<Lease> take(Queue queue);
  /// Gives back the transients of the workspaces that are not lent out, and says if there were any.
  bool release_idle_transients();

 private:
  Pipelines& pipelines_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> all_;
  std::array<std::vector<Workspace*>, HALYARD_QUEUE_COUNT> idle_;
};

}  // namespace halyard::detail
