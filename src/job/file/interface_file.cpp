#include "job/file/interface_file.hpp"

#include <algorithm>
#include <vector>

#include "halyard/names.hpp"
#include "job/formats/json_node.hpp"
#include "job/input/spelling.hpp"

namespace halyard::jobs {
namespace {

template <class Enum>
Enum read_enum(const Node& node, std::string_view what = {}) {
  return node.choice<Enum>(kNamesOf<Enum>, what);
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

Repeat read_repeat(const Node& node) {
  node.allow_keys({"stride", "count"});
  return {node.at("stride").count(), node.at("count").count()};
}

BlockField read_field(const Node& node) {
  node.allow_keys({"type", "offset", "repeats"});
  return {read_enum<ScalarType>(node.at("type")), node.at("offset").count(),
          read_list(node, "repeats", read_repeat)};
}

SamplerPair read_sampler_pair(const Node& node) {
  node.allow_keys({"texture", "sampler"});
  return {node.at("texture").count32(), node.at("sampler").count32()};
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

SizeStep read_step(const Node& node) {
  if (node.is_object()) {
    node.allow_keys({"constant"});
    return {SizeOp::constant, node.at("constant").count32()};
  }
  if (!node.is_string()) return {SizeOp::number, node.count32()};
  const auto op = read_enum<SizeOp>(node, "operation");
  if (op == SizeOp::number || op == SizeOp::constant) {
    node.fail_expecting("a number, {\"constant\": ID} or an operation");
  }
  return {op};
}

Size read_size(const Node& node) {
  if (!node.is_list()) return {node.count32()};
  if (node.items().empty()) node.fail("the list is empty");
  Size size;
  for (const Node& step : node.items()) size.steps.push_back(read_step(step));
  return size;
}

BindingInfo read_binding(const Node& node) {
  node.allow_keys({"names", "kind", "access", "set", "binding", "min_size", "array_size",
                   "dimension", "numeric", "multisampled", "compares", "format", "fields",
                   "reinterpreted", "packed", "array_length", "members"});
  BindingInfo binding{.names = read_list(node, "names", [](auto& name) { return name.string(); }),
                      .kind = read_enum<BindingKind>(node.at("kind")),
                      .access = read_enum<Access>(node.at("access")),
                      .binding = node.at("binding").count32()};
  if (const Node* set = node.find("set")) binding.set = set->count32();
  if (const Node* size = node.find("min_size")) binding.min_size = size->count();
  if (const Node* size = node.find("array_size")) binding.array_size = size->count32();
  if (const Node* length = node.find("array_length")) binding.array_length = read_size(*length);
  if (const Node* name = node.find("dimension")) binding.dimension = read_enum<Dimension>(*name);
  if (const Node* name = node.find("numeric")) binding.numeric = read_enum<Numeric>(*name);
  if (const Node* flag = node.find("multisampled")) binding.multisampled = flag->boolean();
  if (const Node* flag = node.find("compares")) binding.compares = flag->boolean();
  if (const Node* name = node.find("format")) binding.format = read_enum<Format>(*name);
  binding.members = read_list(node, "members", read_push_member);
  binding.block.fields = read_list(node, "fields", read_field);
  if (const Node* flag = node.find("reinterpreted")) binding.block.reinterpreted = flag->boolean();
  if (const Node* flag = node.find("packed")) binding.block.packed = flag->boolean();
  return binding;
}

MemoryTerm read_memory(const Node& node) {
  if (!node.is_object()) return {node.count()};
  node.allow_keys({"bytes", "lengths"});
  return {node.at("bytes").count(), read_list(node, "lengths", read_size)};
}

Varying read_varying(const Node& node) {
  node.allow_keys({"name", "location", "type", "components", "first_component", "second_source"});
  Varying varying{.name = node.at("name").string(),
                  .location = node.at("location").count32(),
                  .type = read_enum<ScalarType>(node.at("type")),
                  .components = node.at("components").count32()};
  if (const Node* first = node.find("first_component")) varying.first_component = first->count32();
  if (const Node* second = node.find("second_source")) varying.second_source = second->boolean();
  return varying;
}

EntryPoint read_entry_point(const Node& node) {
  node.allow_keys(
      {"name",         "stage",          "bindings",       "push_size",        "push_members",
       "constants",    "group_size",     "array_lengths",  "workgroup_memory", "private_memory",
       "task_payload", "inputs",         "outputs",        "sampler_pairs",    "writes_point_size",
       "max_vertices", "max_primitives", "uses_addresses", "variants",         "timed_variants",
       "overrides",    "writes_depth"});
  EntryPoint entry{.name = node.at("name").string(),
                   .bindings = read_list(node, "bindings", read_binding),
                   .push_members = read_list(node, "push_members", read_push_member),
                   .constants = read_list(node, "constants", read_constant),
                   .array_lengths = read_list(node, "array_lengths", read_size),
                   .workgroup_memory = read_list(node, "workgroup_memory", read_memory),
                   .private_memory = read_list(node, "private_memory", read_memory),
                   .task_payload = read_list(node, "task_payload", read_memory),
                   .inputs = read_list(node, "inputs", read_varying),
                   .outputs = read_list(node, "outputs", read_varying),
                   .sampler_pairs = read_list(node, "sampler_pairs", read_sampler_pair)};
  if (const Node* stage = node.find("stage")) entry.stage = read_enum<Stage>(*stage);
  if (const Node* size = node.find("push_size")) entry.push_size = size->count32();
  if (const Node* flag = node.find("writes_point_size")) entry.writes_point_size = flag->boolean();
  if (const Node* flag = node.find("writes_depth")) entry.writes_depth = flag->boolean();
  if (const Node* most = node.find("max_vertices")) entry.max_vertices = most->count32();
  if (const Node* most = node.find("max_primitives")) entry.max_primitives = most->count32();
  if (const Node* flag = node.find("uses_addresses")) entry.uses_addresses = flag->boolean();
  const auto group_size = read_list(node, "group_size", read_size);
  if (group_size.size() > entry.group_size.size()) {
    node.at("group_size").fail("expected at most three sizes");
  }
  std::ranges::copy(group_size, entry.group_size.begin());
  return entry;
}

/// The list, which is not empty.
const Node& entry_points_in(const Node& root) {
  root.allow_keys({"entry_points"});
  const Node& list = root.at("entry_points");
  if (list.items().empty()) list.fail("the list is empty");
  return list;
}

}  // namespace

EntryPoint read_interface(const std::filesystem::path& path, std::string_view name) {
  const auto root = Node::parse(InputFile(path));
  const Node& list = entry_points_in(*root);
  if (list.items().size() == 1) return read_entry_point(list.items().front());
  if (name.empty()) list.fail("there are several; choose one with entry=NAME");

  std::vector<std::string_view> known;
  const Node* found = nullptr;
  for (const Node& entry : list.items()) {
    if (known.emplace_back(entry.at("name").string()) != name) continue;
    if (found) entry.fail("an earlier one has this name too; give each stage a file of its own");
    found = &entry;
  }
  if (found) return read_entry_point(*found);
  list.fail(unknown_name("entry point", name, known));
}

bool is_interface_file(const std::filesystem::path& path) {
  return path.extension() == ".json" || path.extension() == ".JSON";
}

void add_source(compiler::PackDesc& desc, const std::filesystem::path& path) {
  if (!is_interface_file(path)) {
    desc.sources.push_back({.path = path});
    return;
  }
  const auto root = Node::parse(InputFile(path));
  for (const Node& entry : entry_points_in(*root).items()) {
    desc.interfaces.push_back(read_entry_point(entry));
  }
}

}  // namespace halyard::jobs
