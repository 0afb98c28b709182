#pragma once

#include <mutex>

#include "runtime/submit/recordings.hpp"
#include "runtime/submit/workspace.hpp"
#include "runtime/submit/written_memory.hpp"

namespace halyard::detail {

/// A base, so that the device outlives the other bases too.
struct KeepsDevice {
  const std::shared_ptr<DeviceState> device_;
};

/// A plan, all that it refers to, and its recordings for the slot bindings seen last.
struct ProgramState final : private KeepsDevice, private PlanHolder {
  ProgramState(std::shared_ptr<DeviceState> device, Pipelines& pipelines, WorkspacePool& workspaces,
               const GraphState& graph, const ProgramDesc& desc);

  const std::shared_ptr<DeviceState>& device() const { return device_; }
  Name name() const { return {"program", label_}; }

  Result<> compile(const PlanSource& source, const plan::Options& options);
  Result<HalyardPoint> submit(const List<SlotBinding>& slots, Queue queue);
  Counters counters();
  Result<WrittenMemory> written(const List<SlotBinding>& slots, AddressedBuffers& addressed) const;

 private:
  Result<> provide_buffers(const GraphState& graph) override;
  Result<> write_fixed_sets(const plan::Work& work);
  void allow_rebinding(const plan::Work& work);
  // These are for the slots and tables as they are bound.
  Result<Recordings::Recording*> recording_for(std::uint32_t queue, bool submits);
  Result<std::shared_ptr<plan::Footprint>> bound_footprint();

  WorkspacePool& workspaces_;
  const std::string label_;
  const std::uint64_t graph_id_;
  const GraphResources locals_;
  Retained retained_;
  const ResourceAccesses accesses_;
  const std::vector<Image> images_;
  const GraphTables tables_used_;
  Timing timing_;
  std::vector<Owned<HalyardGroup>> fixed_sets_;
  const std::shared_ptr<plan::Footprint> fixed_ = std::make_shared<plan::Footprint>();
  /// Whether any of `retained_` has been destroyed, so that a replay need not look at each.
  const std::shared_ptr<DestructionFlag> lost_a_resource_ = std::make_shared<DestructionFlag>();

  std::timed_mutex mutex_;  ///< For the rest, and for `tables_`.
  BoundSlots bound_;
  BoundTables bound_tables_;
  Recordings::Key key_;
  Recordings recordings_;
  Counters totals_;
};

}  // namespace halyard::detail
