#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "halyard/graph.hpp"
#include "plan/footprint.hpp"
#include "plan/index_table.hpp"
#include "plan/work.hpp"
#include "runtime/locals.hpp"
#include "runtime/tables.hpp"

namespace halyard::detail {

/// The objects that a graph keeps alive, each at its number in the Work.
struct Retained {
  std::vector<std::shared_ptr<BufferState>> buffers;  ///< Null for the graph's own resources.
  std::vector<std::shared_ptr<KernelState>> kernels;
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
  Tables tables;
  std::vector<std::byte> data;
  std::uint32_t data_resource = plan::kNone;

  // Each gives the object's number, which is new if the graph has not seen it.
  std::uint32_t number_of(const std::shared_ptr<BufferState>& buffer);
  std::uint32_t number_of(const std::shared_ptr<KernelState>& kernel);
  std::uint32_t number_of(const std::shared_ptr<BindGroupState>& group);
  std::uint32_t add_resource(plan::Resource resource);

  void clear();

  /// Where the fixed buffers are. The graph's own resources are left null.
  void list_resources(std::vector<HalyardResource>& resources) const;
  void add_fixed_buffers_to(plan::Footprint& footprint) const;

 private:
  static std::uint64_t fresh_id();

  plan::IndexTable buffers_;
  plan::IndexTable kernels_;
  plan::IndexTable groups_;
};

/// The state of a graph that has no mistake and that `device` can run.
Result<const GraphState*> runnable(const Graph& graph, const DeviceState& device);

/// Only the main queue runs kernels.
Result<> check_queue(const Tables& tables, Queue queue);

}  // namespace halyard::detail
