#include "plan/cells.hpp"

#include <algorithm>
#include <bit>

namespace halyard::plan {

void Cells::cut(std::span<const Use> uses, std::uint32_t resource_count) {
  runs_.resize(uses.size());
  node_count_ = 1;  // No tree has a node 0, so each can start on the last node of the one before.
  by_resource_.sort(count(runs_), resource_count,
                    [&](std::uint32_t use) { return uses[use].resource; });

  const auto begin_of = [&](std::uint32_t use) { return uses[use].begin; };
  for (std::uint32_t resource = 0; resource < resource_count; ++resource) {
    std::span<std::uint32_t> rest = by_resource_[resource];
    if (!std::ranges::is_sorted(rest, {}, begin_of)) std::ranges::sort(rest, {}, begin_of);
    while (!rest.empty()) {
      std::uint64_t end = uses[rest[0]].end;
      std::size_t size = 1;
      for (; size < rest.size() && begin_of(rest[size]) < end; ++size) {
        end = std::max(end, uses[rest[size]].end);
      }
      add_cluster(uses, rest.first(size));
      rest = rest.subspan(size);
    }
  }
}

void Cells::add_cluster(std::span<const Use> uses, std::span<const std::uint32_t> members) {
  const std::uint32_t tree = node_count_ - 1;
  const Use& model = uses[members[0]];
  if (std::ranges::all_of(members, [&](std::uint32_t use) {
        return uses[use].begin == model.begin && uses[use].end == model.end;
      })) {
    for (const std::uint32_t use : members) runs_[use] = {.tree = tree};
    ++node_count_;
    return;
  }

  points_.clear();
  for (const std::uint32_t use : members) {
    points_.push_back(uses[use].begin);
    points_.push_back(uses[use].end);
  }
  std::ranges::sort(points_);
  points_.erase(std::ranges::unique(points_).begin(), points_.end());

  const std::uint32_t leaves = std::bit_ceil(count(points_) - 1);
  const auto leaf_at = [&](std::uint64_t point) {
    return leaves +
           static_cast<std::uint32_t>(std::ranges::lower_bound(points_, point) - points_.begin());
  };
  for (const std::uint32_t use : members) {
    // The spare leaves go with the last cell, so that a use of the whole cluster is the root alone.
    const std::uint32_t end = uses[use].end == points_.back() ? 2 * leaves : leaf_at(uses[use].end);
    runs_[use] = {tree, leaf_at(uses[use].begin), end - 1};
  }
  node_count_ += (2 * leaves) - 1;
}

}  // namespace halyard::plan
