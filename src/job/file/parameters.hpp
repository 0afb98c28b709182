#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "job/formats/json_node.hpp"

namespace halyard::jobs {

/// Things of one sort that a command's shaders declare, and to which a job gives values as a list
/// or by name.
struct Parameters {
  struct Item {
    std::vector<std::string> names;  ///< The most telling first. None if they were stripped.
    std::string description;
  };

  std::string_view noun;  ///< Such as "binding".
  std::size_t shaders = 1;
  std::vector<Item> items;

  /// The value that `node` has for each item, or null where it has none. `node` may be null.
  std::vector<const Node*> match(const Node* node) const;

 private:
  std::size_t find(const Node& member) const;
};

}  // namespace halyard::jobs
