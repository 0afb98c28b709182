#include "runtime/graph/graph_tables.hpp"

#include <algorithm>
#include <utility>

namespace halyard::detail {

void GraphTables::add_use(std::uint32_t command, const BindGroupState& state, std::uint32_t entry,
                          const BindingInfo& declared) {
  const auto group =
      static_cast<std::uint32_t>(std::ranges::find(groups, &state, &Group::state) - groups.begin());
  const auto is_it = [&](const UsedTable& it) { return it.group == group && it.entry == entry; };
  const auto table = static_cast<std::uint32_t>(std::ranges::find_if(used, is_it) - used.begin());
  if (table == used.size()) used.push_back({group, entry, declared.kind});
  Access& access = used[table].access;
  access = static_cast<Access>(std::to_underlying(access) | std::to_underlying(declared.access));
  users.push_back({command, table, declared.access});
}

}  // namespace halyard::detail
