#include "plan/dependencies.hpp"

#include <bit>

namespace halyard::plan {
namespace {

using Users = DependencyScratch::Users;

void cut_placed_memory(const Work& work, const Placement& placement, DependencyScratch& scratch) {
  scratch.placed_uses.clear();
  for (Use use : work.uses) {
    const Placement::Home& home = placement.homes[use.resource];
    use.resource = home.resource;
    use.begin += home.offset;
    use.end += home.offset;
    scratch.placed_uses.push_back(use);
  }
  scratch.cells.cut(scratch.placed_uses, count(work.resources) + count(placement.heap_sizes));
}

/// Visits the largest subtrees that the run covers, and before them those that it only overlaps.
template <class Visit>
void descend(const Cells::Run& run, std::uint32_t subtree, int height, Visit visit) {
  const std::uint32_t first = subtree << height;
  const std::uint32_t last = first + (1U << height) - 1;
  if (last < run.first || first > run.last) return;
  const bool covered = run.first <= first && last <= run.last;
  visit(subtree, covered);
  if (covered) return;
  descend(run, 2 * subtree, height - 1, visit);
  descend(run, (2 * subtree) + 1, height - 1, visit);
}

template <class Visit>
void descend(const Cells::Run& run, Visit visit) {
  if (run.last == 1) return visit(1, true);  // The usual tree is its root alone.
  descend(run, 1, static_cast<int>(std::bit_width(run.first)) - 1, visit);
}

/// Who has used which cells.
class CellHistory {
 public:
  explicit CellHistory(DependencyScratch& scratch) : scratch_(scratch) {
    scratch.users.clear();
    scratch.users.resize(scratch.cells.node_count());
    scratch.links.clear();
  }

  /// Adds to `earlier` what a use has hazards with.
  void find_hazards(const Cells::Run& run, bool writing) {
    descend(run, [&](std::uint32_t subtree, bool covered) {
      Users& users = scratch_.users[run.tree + subtree];
      // Readers have waited for the writer.
      if (users.writer != kNone && (!writing || users.readers == kNone)) {
        scratch_.earlier.push_back(users.writer);
      }
      if (writing && covered) {
        for (const std::uint32_t list : {users.readers, users.part_writers, users.part_readers}) {
          copy_list(list, scratch_.earlier);
        }
      } else if (writing) {
        wait_for_list(users.readers);
      } else if (covered) {
        wait_for_list(users.part_writers);
      }
    });
  }

  void note(const Cells::Run& run, bool writing, std::uint32_t node) {
    descend(run, [&](std::uint32_t subtree, bool covered) {
      Users& users = scratch_.users[run.tree + subtree];
      if (writing && covered) {
        forget(run.tree, subtree);
        users.writer = node;
      } else {
        append(covered ? users.readers : writing ? users.part_writers : users.part_readers, node);
      }
    });
  }

 private:
  void append(std::uint32_t& list, std::uint32_t node) {
    scratch_.links.push_back({node, list});
    list = count(scratch_.links) - 1;
  }

  void copy_list(std::uint32_t list, std::vector<std::uint32_t>& to) const {
    for (; list != kNone; list = scratch_.links[list].previous) {
      to.push_back(scratch_.links[list].node);
    }
  }

  /// For a list that outlasts this use, and so is first made into one node.
  void wait_for_list(std::uint32_t& list) {
    if (list != kNone && scratch_.links[list].previous != kNone) {
      scratch_.joined.clear();
      copy_list(list, scratch_.joined);
      list = kNone;
      const std::uint32_t joined = scratch_.precedence.join(scratch_.joined);
      if (joined != kNone) append(list, joined);
    }
    copy_list(list, scratch_.earlier);
  }

  /// Goes down only where uses have, so they have paid for it.
  void forget(std::uint32_t tree, std::uint32_t subtree) {
    Users& users = scratch_.users[tree + subtree];
    const bool has_parts = users.part_writers != kNone || users.part_readers != kNone;
    users = {};
    if (!has_parts) return;
    forget(tree, 2 * subtree);
    forget(tree, (2 * subtree) + 1);
  }

  DependencyScratch& scratch_;
};

}  // namespace

void find_dependencies(const Work& work, const Placement& placement, DependencyScratch& scratch,
                       Plan& plan) {
  cut_placed_memory(work, placement, scratch);
  CellHistory history(scratch);
  scratch.precedence.clear();

  for (const std::uint32_t origin : plan.origins) {
    const Command& command = work.commands[origin];
    if (command.touches_everything) {
      scratch.precedence.add_fence(scratch.earlier);
      continue;
    }
    const std::uint32_t end = command.uses.first + command.uses.count;
    scratch.earlier.clear();
    for (std::uint32_t use = command.uses.first; use < end; ++use) {
      history.find_hazards(scratch.cells[use], writes(work.uses[use].access));
    }
    const std::uint32_t node = scratch.precedence.add_command(scratch.earlier);
    for (std::uint32_t use = command.uses.first; use < end; ++use) {
      history.note(scratch.cells[use], writes(work.uses[use].access), node);
    }
  }
  scratch.precedence.write_to(plan);
}

}  // namespace halyard::plan
