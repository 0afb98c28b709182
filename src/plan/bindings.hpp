#pragma once

#include <cstdint>
#include <vector>

#include "plan/index_table.hpp"
#include "plan/plan.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

struct BindingScratch {
  IndexTable sets_by_content;
  std::vector<std::uint32_t> sets_by_group;
};

/// Gives each dispatch and draw sets that hold exactly its own ranges. Those of equal content are
/// one set if `deduplicate`, and bound only when they change. Replaces the plan's bindings, and its
/// commands'.
void bind_each_command(const Work& work, bool deduplicate, BindingScratch& scratch, Plan& plan);

/// Gives ranges to the draws that have only groups, so that they can be bound in another layout.
void list_ranges_of_groups(const Work& work, Plan& plan);

/// Makes a set of the descriptors from `first` on, and returns its index. If `known` has an equal
/// one, they are taken off again and it is returned instead.
std::uint32_t intern_set(std::uint32_t layout, std::uint32_t number, std::uint32_t first,
                         IndexTable& known, Binds& out);

/// Appends a set and its dynamic offsets to the binds of a command, which are the last: to its last
/// call if that ends with the number before.
inline void append_bind(std::uint32_t set, std::span<const std::uint32_t> offsets,
                        HalyardSpan& binds, Binds& out) {
  const auto added = static_cast<std::uint32_t>(offsets.size());
  if (binds.count == 0) binds.first = count(out.binds);
  if (binds.count == 0 || out.sets[out.bound_sets.back()].set + 1 != out.sets[set].set) {
    out.binds.emplace_back(HalyardSpan{count(out.bound_sets), 1},
                           HalyardSpan{count(out.offsets), added});
    ++binds.count;
  } else {
    ++out.binds.back().sets.count;
    out.binds.back().offsets.count += added;
  }
  out.bound_sets.push_back(set);
  for (const std::uint32_t offset : offsets) out.offsets.push_back(offset);
}

}  // namespace halyard::plan
