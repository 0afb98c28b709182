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
  std::vector<std::uint32_t> offsets;
};

/// Gives each dispatch and draw sets that hold exactly its own ranges. Those of equal content are
/// one set if `deduplicate`, and bound only when they change. Replaces the plan's bindings, and its
/// commands'.
void bind_each_dispatch(const Work& work, bool deduplicate, BindingScratch& scratch, Plan& plan);

/// Makes a set of the descriptors from `first` on, and returns its index. If `known` has an equal
/// one, they are taken off again and it is returned instead.
std::uint32_t intern_set(std::uint32_t layout, std::uint32_t number, std::uint32_t first,
                         IndexTable& known, Binds& out);

/// Appends a set to the binds of a command, which are the last: to its last call if that ends with
/// the number before.
void append_bind(std::uint32_t set, HalyardSpan& binds, Binds& out);

/// Those of the set that was appended last.
void append_offsets(std::span<const std::uint32_t> offsets, Binds& out);

}  // namespace halyard::plan
