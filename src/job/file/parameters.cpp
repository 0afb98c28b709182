#include "job/file/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "job/input/spelling.hpp"

namespace halyard::jobs {

/// Blocks often share a member's name, so an item's first name wins over another's later ones.
std::size_t Parameters::find(const Node& member) const {
  std::vector<std::size_t> by_first_name, by_any_name;
  std::vector<std::string_view> known;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const std::vector<std::string>& names = items[index].names;
    known.insert(known.end(), names.begin(), names.end());
    const auto found = std::ranges::find(names, member.key());
    if (found == names.end()) continue;
    by_any_name.push_back(index);
    if (found == names.begin()) by_first_name.push_back(index);
  }
  const auto& matches = by_first_name.empty() ? by_any_name : by_first_name;
  if (matches.size() == 1) return matches.front();
  if (matches.size() > 1) {
    member.fail(fmt::format("both {} and {} answer to {:?}", items[matches[0]].description,
                            items[matches[1]].description, member.key()));
  }
  if (known.empty() && !items.empty()) {
    member.fail(fmt::format("the shader's names were stripped, so give its {}s as a list", noun));
  }
  member.fail(unknown_name(noun, member.key(), known));
}

std::vector<const Node*> Parameters::match(const Node* node) const {
  std::vector<const Node*> matched(items.size(), nullptr);
  if (!node) return matched;
  if (node->is_list()) {
    if (node->items().size() != items.size()) {
      node->fail(fmt::format("the list has {} items, but the {} {} {}{}", node->items().size(),
                             shaders == 1 ? "shader has" : "shaders have", items.size(), noun,
                             items.size() == 1 ? "" : "s"));
    }
    std::ranges::transform(node->items(), matched.begin(), [](const Node& item) { return &item; });
    return matched;
  }
  if (!node->is_object()) node->fail_expecting("a list or an object");
  for (const Node& member : node->members()) {
    const Node*& slot = matched[find(member)];
    if (slot) member.fail(fmt::format("this is the same {} as {:?}", noun, slot->key()));
    slot = &member;
  }
  return matched;
}

}  // namespace halyard::jobs
