#include "plan/dependencies.hpp"

namespace halyard::plan {
namespace {

void cut_placed_memory(const Work& work, const Placement& placement, DependencyScratch& scratch) {
  scratch.placed_uses.clear();
  for (Use use : work.uses) {
    const Placement::Home& home = placement.homes[use.resource];
    use.resource = home.resource;
    use.begin += home.offset;
    use.end += home.offset;
    scratch.placed_uses.push_back(use);
  }
  scratch.runs.cut(scratch.placed_uses, count(work.resources) + count(placement.heap_sizes));
  scratch.cells.clear();
  scratch.cells.resize(scratch.runs.node_count());
  scratch.readers.clear();
}

}  // namespace

void find_dependencies(const Work& work, const Placement& placement, DependencyScratch& scratch,
                       Plan& plan) {
  cut_placed_memory(work, placement, scratch);
  scratch.last_dependent.clear();
  scratch.last_dependent.resize(plan.commands.size(), kNone);

  std::uint32_t fence = kNone;  // The last command that touches everything.
  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    const Command& command = work.commands[plan.origins[index]];
    const std::uint32_t first = count(plan.dependencies);
    const auto depend_on = [&](std::uint32_t other) {
      if (other == kNone || other == index || scratch.last_dependent[other] == index) return;
      scratch.last_dependent[other] = index;
      plan.dependencies.push_back(other);
    };

    depend_on(fence);
    if (command.touches_everything) {
      for (std::uint32_t other = fence == kNone ? 0 : fence; other < index; ++other) {
        if (scratch.last_dependent[other] == kNone) depend_on(other);
      }
      fence = index;
    }
    for (std::uint32_t i = 0; i < command.uses.count; ++i) {
      const std::uint32_t use = command.uses.first + i;
      const Cells::Run& run = scratch.runs[use];
      for (std::uint32_t leaf = run.first; leaf <= run.last; ++leaf) {
        DependencyScratch::Cell& cell = scratch.cells[run.tree + leaf];
        depend_on(cell.writer);
        if (writes(work.uses[use].access)) {
          for (auto at = cell.last_reader; at != kNone; at = scratch.readers[at].previous) {
            depend_on(scratch.readers[at].command);
          }
          cell = {.writer = index};
        } else {
          scratch.readers.push_back({index, cell.last_reader});
          cell.last_reader = count(scratch.readers) - 1;
        }
      }
    }
    plan.commands[index].dependencies = {first, count(plan.dependencies) - first};
  }
}

}  // namespace halyard::plan
