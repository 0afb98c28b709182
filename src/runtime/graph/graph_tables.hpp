#pragma once

#include <cstdint>
#include <vector>

#include "halyard/entry_point.hpp"
#include "plan/work.hpp"

namespace halyard::detail {

struct BindGroupState;

/// A table that a graph's shaders use.
struct UsedTable {
  std::uint32_t group = 0;  ///< As GraphTables::groups.
  std::uint32_t entry = 0;  ///< In that group's layout.
  BindingKind kind{};
  Access access{};  ///< Of all its users.
};

/// The bindless tables in a graph. What they hold is known only when the graph is submitted.
struct GraphTables {
  struct Group {
    const BindGroupState* state = nullptr;
    std::uint32_t set = 0;  ///< Its descriptor set, among the Work's groups.
  };
  /// A dispatch or a pass that uses a table.
  struct User {
    std::uint32_t command = 0;  ///< As plan::Command::number.
    std::uint32_t table = 0;
    Access access{};
  };

  std::vector<Group> groups;
  std::vector<UsedTable> used;
  std::vector<User> users;               ///< In the order of their commands.
  std::uint32_t resource = plan::kNone;  ///< What stands for all tables in hazards.

  /// The group is among `groups`.
  void add_use(std::uint32_t command, const BindGroupState& state, std::uint32_t entry,
               const BindingInfo& declared);

  void clear() {
    groups.clear();
    used.clear();
    users.clear();
    resource = plan::kNone;
  }
};

}  // namespace halyard::detail
