#include "plan/precedence.hpp"

#include <algorithm>
#include <functional>

namespace halyard::plan {

void Precedence::clear() {
  nodes_.clear();
  edges_.clear();
  strands_.clear();
  waits_.clear();
  wait_table_.clear();
  reductions_ = 0;
  fence_ = kNone;
}

std::uint32_t Precedence::add_command(std::vector<std::uint32_t>& earlier) {
  if (fence_ != kNone && std::ranges::none_of(earlier, [&](auto it) { return it >= fence_; })) {
    earlier.push_back(fence_);
  }
  return add(earlier, reduce(earlier), false);
}

void Precedence::add_fence(std::vector<std::uint32_t>& scratch) {
  scratch.clear();
  for (std::uint32_t node = fence_ == kNone ? 0 : fence_; node < nodes_.size(); ++node) {
    if (nodes_[node].dependents == 0) scratch.push_back(node);
  }
  fence_ = add_command(scratch);
}

std::uint32_t Precedence::join(std::vector<std::uint32_t>& earlier) {
  const std::uint32_t strand = reduce(earlier);
  if (earlier.size() > 1) return add(earlier, strand, true);
  return earlier.empty() ? kNone : earlier[0];
}

std::uint32_t Precedence::reduce(std::vector<std::uint32_t>& earlier) {
  if (earlier.size() > 1) std::ranges::sort(earlier, std::greater());
  ++reductions_;
  std::uint32_t own = kNone;
  std::size_t kept = 0;
  for (const std::uint32_t node : earlier) {
    if (fence_ != kNone && node < fence_) break;
    Strand& strand = strands_[nodes_[node].strand];
    if (strand.last_met == reductions_) continue;
    strand.last_met = reductions_;
    if (own == kNone && strand.last == node) own = nodes_[node].strand;
    earlier[kept++] = node;
  }
  earlier.resize(kept);
  if (own == kNone || kept == 1) return own;

  std::erase_if(earlier, [&](std::uint32_t node) {
    if (nodes_[node].strand == own) return false;
    const std::uint32_t reached = awaited(own, nodes_[node].strand);
    return reached != kNone && reached >= node;
  });
  return own;
}

std::uint32_t Precedence::add(const std::vector<std::uint32_t>& earlier, std::uint32_t strand,
                              bool is_join) {
  const std::uint32_t added = count(nodes_);
  if (strand == kNone) {
    strand = count(strands_);
    strands_.emplace_back();
  }
  strands_[strand].last = added;
  nodes_.push_back(
      {.edges = {count(edges_), count(earlier)}, .strand = strand, .is_join = is_join});
  for (const std::uint32_t node : earlier) {
    edges_.push_back(node);
    ++nodes_[node].dependents;
    if (nodes_[node].strand != strand) awaited(strand, nodes_[node].strand) = node;
  }
  return added;
}

std::uint32_t& Precedence::awaited(std::uint32_t strand, std::uint32_t other) {
  const std::uint32_t index = wait_table_.intern(
      mix(mix(0, strand), other), count(waits_),
      [&](std::uint32_t at) { return waits_[at].strand == strand && waits_[at].other == other; });
  if (index == waits_.size()) waits_.push_back({strand, other});
  return waits_[index].node;
}

bool Precedence::saves_edges(const Node& join) const {
  // A join is one more step for a device to take, which a few edges are not worth.
  constexpr std::uint64_t kFewEdges = 16;
  if (join.dependents <= 1) return false;
  return std::uint64_t{join.edges.count} * join.dependents > kFewEdges ||
         std::ranges::any_of(slice(edges_, join.edges),
                             [&](std::uint32_t node) { return nodes_[node].is_join; });
}

void Precedence::write_to(Plan& plan) {
  std::uint32_t total = 0;
  for (Node& node : nodes_) {
    if (!node.is_join || saves_edges(node)) node.position = total++;
  }
  if (total > plan.commands.size()) insert_joins(total, plan);

  plan.dependencies.clear();
  for (const Node& node : nodes_) {
    if (node.position == kNone) continue;
    const std::uint32_t first = count(plan.dependencies);
    for (const std::uint32_t edge : slice(edges_, node.edges)) unlisted_.push_back(edge);
    while (!unlisted_.empty()) {
      Node& other = nodes_[unlisted_.back()];
      unlisted_.pop_back();
      if (other.last_listed_for == node.position) continue;
      other.last_listed_for = node.position;
      if (other.position != kNone) {
        plan.dependencies.push_back(other.position);
      } else {
        for (const std::uint32_t edge : slice(edges_, other.edges)) unlisted_.push_back(edge);
      }
    }
    plan.commands[node.position].dependencies = {first, count(plan.dependencies) - first};
  }
}

/// Works backwards, so that commands move up in place.
void Precedence::insert_joins(std::uint32_t total, Plan& plan) const {
  std::uint32_t unmoved = count(plan.commands);
  plan.commands.resize(total);
  plan.origins.resize(total);
  auto level = plan.levels.end() - 1;
  for (std::size_t index = nodes_.size(); index-- > 0;) {
    const Node& node = nodes_[index];
    if (node.position == kNone) continue;
    if (node.is_join) {
      plan.commands[node.position] = {.kind = HALYARD_COMMAND_JOIN, .kernel = kNone};
      plan.origins[node.position] = kNone;
      ++level->commands.count;
      continue;
    }
    if (--unmoved < level->commands.first) --level;
    plan.commands[node.position] = plan.commands[unmoved];
    plan.origins[node.position] = plan.origins[unmoved];
  }
  std::uint32_t first = 0;
  for (HalyardLevel& each : plan.levels) {
    each.commands.first = first;
    first += each.commands.count;
  }
}

}  // namespace halyard::plan
