#pragma once

#include <cstdint>
#include <vector>

#include "plan/index_table.hpp"
#include "plan/plan.hpp"

namespace halyard::plan {

/// A graph of commands and joins, built in order, that leaves out edges which others imply.
///
/// Finding all of those takes more than linear time. Here the nodes are strung into strands, each
/// of which is a path. A node needs only its last predecessor on any strand, and none that its own
/// strand has already waited for. That leaves a chain one edge for each command.
class Precedence {
 public:
  void clear();

  /// These add a node after `earlier`, which they use as scratch. Commands come in the plan's
  /// order.
  std::uint32_t add_command(std::vector<std::uint32_t>& earlier);
  /// One that comes after all nodes so far, and before all later ones.
  void add_fence(std::vector<std::uint32_t>& scratch);
  /// Gives a node that stands for all of them: a new join, one of them, or kNone if a fence does.
  std::uint32_t join(std::vector<std::uint32_t>& earlier);

  /// Sets the plan's dependencies. A join that saves edges becomes a command, just before the first
  /// that waits for it and in the same level.
  void write_to(Plan& plan);

 private:
  struct Node {
    HalyardSpan edges{};
    std::uint32_t strand = 0;
    std::uint32_t dependents = 0;
    bool is_join = false;
    /// In the plan. A join that is left out has none.
    std::uint32_t position = kNone;
    std::uint32_t last_listed_for = kNone;
  };
  struct Strand {
    std::uint32_t last = 0;
    std::uint32_t last_met = 0;  ///< The value of `reductions_` then.
  };
  /// One strand has waited for another, up to that node of it.
  struct Wait {
    std::uint32_t strand = 0;
    std::uint32_t other = 0;
    std::uint32_t node = kNone;
  };

  /// Drops those that are implied. Gives the strand that a node after the rest continues, or kNone.
  std::uint32_t reduce(std::vector<std::uint32_t>& earlier);
  std::uint32_t add(const std::vector<std::uint32_t>& earlier, std::uint32_t strand, bool is_join);
  std::uint32_t& awaited(std::uint32_t strand, std::uint32_t other);
  bool saves_edges(const Node& join) const;
  void insert_joins(std::uint32_t total, Plan& plan) const;

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> edges_;
  std::vector<Strand> strands_;
  std::vector<Wait> waits_;
  IndexTable wait_table_;
  std::vector<std::uint32_t> unlisted_;
  std::uint32_t reductions_ = 0;
  std::uint32_t fence_ = kNone;
};

}  // namespace halyard::plan
