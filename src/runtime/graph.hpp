#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "halyard/graph.hpp"
#include "plan/footprint.hpp"
#include "plan/index_table.hpp"
#include "plan/work.hpp"
#include "runtime/locals.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/tables.hpp"

namespace halyard::detail {

/// The objects that a graph keeps alive.
struct Retained {
  std::vector<std::shared_ptr<BufferState>> buffers;  ///< Other than those that its groups hold.
  std::vector<std::shared_ptr<Pipeline>> pipelines;   ///< By their numbers in the Work.
  std::vector<std::shared_ptr<BindGroupState>> groups;
};

/// A graph's commands as the planner takes them, and the objects behind their numbers.
struct GraphState {
  /// Tells this graph's ranges from another's, and from its own before `clear`.
  std::uint64_t id = fresh_id();
  /// That of the first buffer or kernel it was given.
  std::shared_ptr<DeviceState> device;
  std::optional<Error> mistake;
  std::uint32_t calls = 0;  ///< Of dispatch, copy and fill, counting those that do nothing.

  plan::Work work;
  Locals locals;
  Retained retained;
  /// Without its kernels, which may not be built yet, and with its own resources left null.
  Tables tables;
  std::vector<std::byte> data;
  std::uint32_t data_resource = plan::kNone;

  // Each gives the object's number, which is new if the graph has not seen it.
  std::uint32_t number_of(const std::shared_ptr<BufferState>& buffer);
  /// For a buffer that something else in the graph keeps alive.
  std::uint32_t number_of(std::uint64_t buffer_id, HalyardBuffer* buffer);
  std::uint32_t number_of(const std::shared_ptr<Pipeline>& pipeline);
  std::uint32_t number_of(const std::shared_ptr<BindGroupState>& group);
  std::uint32_t add_resource(plan::Resource resource);

  void clear();

  void add_fixed_buffers_to(plan::Footprint& footprint) const;

 private:
  static std::uint64_t fresh_id();

  std::vector<std::uint64_t> buffer_ids_;    ///< For each resource; zero for its own.
  std::vector<std::uint32_t> first_groups_;  ///< For each retained group.
  plan::IndexTable buffers_;
  plan::IndexTable pipelines_;
  plan::IndexTable groups_;
};

/// The state of a graph that has no mistake and that `device` can run.
Result<const GraphState*> runnable(const Graph& graph, const DeviceState& device);

/// Only the main queue runs kernels.
Result<> check_queue(const Retained& retained, Queue queue);

}  // namespace halyard::detail
