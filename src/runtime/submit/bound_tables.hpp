#pragma once

#include <memory>
#include <vector>

#include "runtime/graph/graph.hpp"
#include "runtime/resources/tables.hpp"

namespace halyard::detail {

/// The part of one of a graph's resources that is in one of its tables, where that is a hazard.
struct TableOverlap {
  std::uint32_t table = 0;  ///< As GraphTables::used.
  std::uint32_t resource = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// The versions of a graph's tables that one submission uses.
///
/// A command may use any element of its tables. But only the elements that the graph also names
/// itself can need a barrier, so the cost depends on those and not on a table's size.
class BoundTables {
 public:
  /// It borrows `tables`. The versions must not be released until the work is submitted.
  Result<> bind(const GraphTables& tables);
  void release() { versions_.clear(); }
  /// Releases them at the end of a scope.
  [[nodiscard]] auto lease() {
    const auto release = [](BoundTables* it) { it->release(); };
    return std::unique_ptr<BoundTables, decltype(release)>(this);
  }

  /// Gives `objects` the descriptor sets.
  void add_to(BackendObjects& objects) const;
  void add_to(plan::Footprint& footprint) const;
  /// Appends what tells one choice of descriptor sets from another.
  void add_sets_to(std::vector<plan::Extent>& key) const;
  /// Differs after any update.
  std::uint64_t serial() const;

  /// `work`, or a copy of it in `room` whose commands also use what their tables hold.
  Result<const plan::Work*> add_uses(const GraphState& graph, const plan::Work& work,
                                     plan::Work& room);
  /// For a Program: the plan that `add_uses` was called for also suits these versions.
  Result<> check_planned_for() const;

 private:
  /// A resource that the graph names itself, and so may also reach through a table.
  struct Named {
    std::uint64_t memory = 0;  ///< As GraphState::memory_id.
    std::uint32_t resource = 0;
    bool is_written = false;
  };

  void find_named(const GraphState& graph);
  /// In the order of the tables.
  std::vector<TableOverlap> find_overlaps() const;

  const GraphTables* tables_ = nullptr;
  std::vector<std::shared_ptr<const TableVersion>> versions_;  ///< As GraphTables::groups.
  std::vector<Named> named_;
  std::vector<TableOverlap> planned_;
};

}  // namespace halyard::detail
