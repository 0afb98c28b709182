#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/buckets.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// Byte ranges renumbered as runs of cells, so that hazards can be tracked in flat arrays.
///
/// Uses that overlap, directly or through others, form a cluster. Their end points cut it into
/// cells, and two uses share bytes exactly if they share a cell. Each cluster's cells are the
/// leaves of a complete binary tree, numbered as a heap is: the root is 1, and the children of n
/// are 2n and 2n + 1. Nearly always a cluster's uses are all the same range, and its tree is one
/// node.
class Cells {
 public:
  struct Run {
    std::uint32_t tree = 0;   ///< Added to a node's number, it gives an index below node_count().
    std::uint32_t first = 1;  ///< The use's first and last leaves.
    std::uint32_t last = 1;
  };

  void cut(std::span<const Use> uses, std::uint32_t resource_count);

  const Run& operator[](std::uint32_t use) const { return runs_[use]; }
  std::uint32_t node_count() const { return node_count_; }

 private:
  void add_cluster(std::span<const Use> uses, std::span<const std::uint32_t> members);

  std::vector<Run> runs_;
  std::uint32_t node_count_ = 0;
  Buckets by_resource_;
  std::vector<std::uint64_t> points_;
};

}  // namespace halyard::plan
