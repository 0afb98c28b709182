#include "interface_file.hpp"

#include <algorithm>
#include <vector>

#include "interface_names.hpp"
#include "json_node.hpp"
#include "spelling.hpp"

namespace halyard::cli {
namespace {

template <class Enum>
Enum read_enum(const Node& node) {
  const auto names = names_of(Enum{});
  const auto found = std::ranges::find(names, node.string());
  if (found == names.end()) node.fail(unknown_name(node.key(), node.string(), names));
  return static_cast<Enum>(found - names.begin());
}

/// Empty if there is no such member.
template <class Read>
auto read_list(const Node& object, std::string_view key, Read read) {
  std::vector<decltype(read(object))> items;
  if (const Node* list = object.find(key)) {
    for (const Node& item : list->items()) items.push_back(read(item));
  }
  return items;
}

BindingInfo read_binding(const Node& node) {
  node.allow_keys({"names", "kind", "access", "set", "binding", "min_size"});
  BindingInfo binding{.names = read_list(node, "names", [](auto& name) { return name.string(); }),
                      .kind = read_enum<BindingKind>(node.at("kind")),
                      .access = read_enum<Access>(node.at("access")),
                      .binding = node.at("binding").count32()};
  if (const Node* set = node.find("set")) binding.set = set->count32();
  if (const Node* size = node.find("min_size")) binding.min_size = size->count();
  return binding;
}

PushMember read_push_member(const Node& node) {
  node.allow_keys({"name", "type", "offsets"});
  PushMember member{.name = node.at("name").string(),
                    .type = read_enum<ScalarType>(node.at("type"))};
  for (const Node& offset : node.at("offsets").items()) member.offsets.push_back(offset.count32());
  return member;
}

ConstantInfo read_constant(const Node& node) {
  node.allow_keys({"name", "id", "type", "default_bits"});
  return {.name = node.at("name").string(),
          .id = node.at("id").count32(),
          .type = read_enum<ScalarType>(node.at("type")),
          .default_bits = node.at("default_bits").count()};
}

SizeTerm read_size(const Node& node) {
  if (!node.is_object()) return {.scale = node.count()};
  node.allow_keys({"scale", "constant_id"});
  return {.scale = node.at("scale").count(), .constant_id = node.at("constant_id").count32()};
}

EntryPoint read_entry_point(const Node& node) {
  node.allow_keys({"name", "stage", "bindings", "push_size", "push_members", "constants",
                   "group_size", "workgroup_memory", "uses_addresses", "variants"});
  EntryPoint entry{.name = node.at("name").string(),
                   .bindings = read_list(node, "bindings", read_binding),
                   .push_members = read_list(node, "push_members", read_push_member),
                   .constants = read_list(node, "constants", read_constant),
                   .workgroup_memory = read_list(node, "workgroup_memory", read_size)};
  if (const Node* stage = node.find("stage")) entry.stage = read_enum<Stage>(*stage);
  if (const Node* size = node.find("push_size")) entry.push_size = size->count32();
  if (const Node* uses = node.find("uses_addresses")) {
    entry.uses_addresses = uses->bits(ScalarType::boolean) != 0;
  }
  const auto group_size = read_list(node, "group_size", read_size);
  if (group_size.size() > entry.group_size.size()) {
    node.at("group_size").fail("expected at most three sizes");
  }
  std::ranges::copy(group_size, entry.group_size.begin());
  return entry;
}

}  // namespace

EntryPoint read_interface(const std::filesystem::path& path, std::string_view name) {
  const auto root = Node::parse_file(path);
  root->allow_keys({"entry_points"});
  const Node& list = root->at("entry_points");
  if (list.items().size() == 1) return read_entry_point(list.items().front());
  if (list.items().empty()) list.fail("the list is empty");
  if (name.empty()) list.fail("there are several; choose one with entry=NAME");

  std::vector<std::string_view> known;
  for (const Node& entry : list.items()) {
    if (known.emplace_back(entry.at("name").string()) == name) return read_entry_point(entry);
  }
  list.fail(unknown_name("entry point", name, known));
}

}  // namespace halyard::cli
