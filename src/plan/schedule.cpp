#include "plan/schedule.hpp"

#include <algorithm>

namespace halyard::plan {
namespace {

using Free = ScheduleScratch::Free;
using Node = ScheduleScratch::Node;

void raise(Free& free, Free to) {
  free.to_read = std::max(free.to_read, to.to_read);
  free.to_write = std::max(free.to_write, to.to_write);
}

/// Visits the nodes whose leaves make up exactly the run, and the ancestors of its two ends.
template <class Inside, class Above>
void walk(Node* nodes, const Cells::Run& run, Inside inside, Above above) {
  Node* tree = nodes + run.tree;
  if (run.last == 1) return inside(tree[1]);  // The usual tree is its root alone.
  for (std::uint32_t left = run.first, right = run.last + 1; left < right; left /= 2, right /= 2) {
    if (left % 2 == 1) inside(tree[left++]);
    if (right % 2 == 1) inside(tree[--right]);
  }
  for (std::uint32_t left = run.first / 2, right = run.last / 2; left > 0; left /= 2, right /= 2) {
    above(tree[left]);
    if (right != left) above(tree[right]);
  }
}

/// The hazards of the commands placed so far. It works as well backwards in time as forwards.
class Hazards {
 public:
  Hazards(const Work& work, ScheduleScratch& scratch) : work_(work), scratch_(scratch) {
    scratch.nodes.clear();
    scratch.nodes.resize(scratch.cells.node_count());
  }

  std::uint32_t first_free_level(const Command& command) const {
    if (command.touches_everything) return level_count_;
    std::uint32_t level = floor_;
    for (std::uint32_t i = 0; i < command.uses.count; ++i) {
      const std::uint32_t use = command.uses.first + i;
      Free free;
      walk(
          scratch_.nodes.data(), scratch_.cells[use], [&](Node& node) { raise(free, node.any); },
          [&](Node& node) { raise(free, node.all); });
      level = std::max(level, writes(work_.uses[use].access) ? free.to_write : free.to_read);
    }
    return level;
  }

  void place(const Command& command, std::uint32_t level) {
    level_count_ = std::max(level_count_, level + 1);
    if (command.touches_everything) floor_ = level + 1;
    for (std::uint32_t i = 0; i < command.uses.count; ++i) {
      const std::uint32_t use = command.uses.first + i;
      const Free free{writes(work_.uses[use].access) ? level + 1 : 0, level + 1};
      walk(
          scratch_.nodes.data(), scratch_.cells[use],
          [&](Node& node) {
            raise(node.all, free);
            raise(node.any, free);
          },
          [&](Node& node) { raise(node.any, free); });
    }
  }

  std::uint32_t level_count() const { return level_count_; }

 private:
  const Work& work_;
  ScheduleScratch& scratch_;
  std::uint32_t floor_ = 0;
  std::uint32_t level_count_ = 0;
};

/// Whether the transients it writes outweigh those it reads, so that waiting saves memory.
bool gains_by_waiting(const Work& work, const Command& command) {
  std::uint64_t read = 0;
  std::uint64_t written = 0;
  for (const Use& use : slice(work.uses, command.uses)) {
    if (!work.resources[use.resource].transient) continue;
    (writes(use.access) ? written : read) += use.end - use.begin;
  }
  return written > 0 && written >= read;
}

/// Run as early as possible, a model's commands that each unpack one layer's weights would all land
/// in the first level, and all of their transients would be live at once.
void delay_producers(const Work& work, ScheduleScratch& scratch, Schedule& out) {
  Hazards later(work, scratch);
  const std::uint32_t last = out.level_count - 1;
  for (std::uint32_t index = count(work.commands); index-- > 0;) {
    const Command& command = work.commands[index];
    if (follows_pass(command.kind)) continue;
    if (gains_by_waiting(work, command)) {
      std::fill_n(&out.levels[index], 1 + command.followers,
                  last - later.first_free_level(command));
    }
    later.place(command, last - out.levels[index]);
  }
}

/// Gives each command the first level that its hazards allow, or the later one that `admit` asks.
template <class Admit>
void place_early(const Work& work, bool reorder, ScheduleScratch& scratch, Schedule& out,
                 Admit admit) {
  Hazards earlier(work, scratch);
  for (std::uint32_t index = 0; index < work.commands.size(); index = work.after(index)) {
    const Command& command = work.commands[index];
    std::uint32_t level = earlier.first_free_level(command);
    if (!reorder && index > 0) level = std::max(level, out.levels[index - 1]);
    level = admit(index, level);
    earlier.place(command, level);
    std::fill_n(&out.levels[index], 1 + command.followers, level);
  }
  out.level_count = earlier.level_count();
}

}  // namespace

void schedule(const Work& work, bool reorder, ScheduleScratch& scratch, Schedule& out,
              std::uint64_t budget) {
  scratch.cells.cut(work.uses, count(work.resources));
  out.levels.resize(work.commands.size());
  place_early(work, reorder, scratch, out,
              [](std::uint32_t, std::uint32_t level) { return level; });
  if (std::ranges::none_of(work.resources, &Resource::transient)) return;

  if (reorder) delay_producers(work, scratch, out);
  if (!exceeds_budget(work, out.levels, budget, scratch.budget)) return;
  MemoryBudget memory(work, budget, scratch.budget);
  place_early(work, reorder, scratch, out, [&](std::uint32_t command, std::uint32_t level) {
    return memory.admit(command, level);
  });
}

}  // namespace halyard::plan
