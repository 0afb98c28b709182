#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "halyard/compiler.hpp"
#include "job_reader.hpp"
#include "spelling.hpp"

namespace halyard::cli {
namespace {

/// The names that are not empty; a stripped shader has none.
template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
  std::vector<std::string_view> names;
  for (const auto& item : items) {
    if (!item.name.empty()) names.push_back(item.name);
  }
  return names;
}

const EntryPoint& read_entry(const Node& command, const JobShader& shader) {
  const auto entries = shader.packed.bundle.entry_points();
  const Node* name = command.find("entry");
  if (!name) {
    if (entries.size() == 1) return entries.front();
    command.fail(fmt::format(R"(shader {:?} has {} entry points; choose one with "entry": {:?})",
                             shader.name, entries.size(), fmt::join(names_of(entries), ", ")));
  }
  const auto found = std::ranges::find(entries, name->string(), &EntryPoint::name);
  if (found != entries.end()) return *found;
  // Packing renames "main" after its file, but that is still its name in the source.
  if (entries.size() == 1 && name->string() == "main") return entries.front();
  name->fail(unknown_name("entry point", name->string(), names_of(entries)));
}

const ConstantInfo& find_constant(const Node& member, const EntryPoint& entry) {
  std::vector<std::string> keys;
  for (const ConstantInfo& constant : entry.constants) {
    const std::string id = std::to_string(constant.id);
    keys.push_back(constant.name.empty() ? id : constant.name);
    if (member.key() == id || member.key() == keys.back()) return constant;
  }
  const std::vector<std::string_view> known(keys.begin(), keys.end());
  member.fail(unknown_name("constant", member.key(), known));
}

Groups read_groups(const Node& node) {
  std::vector<std::uint32_t> counts;
  for (const Node& count : node.items()) counts.push_back(count.count32());
  if (counts.empty() || counts.size() > 3) {
    node.fail(fmt::format("expected one to three counts, found {}", counts.size()));
  }
  counts.resize(3, 1);
  return {counts[0], counts[1], counts[2]};
}

std::string describe(const BindingInfo& binding) {
  const std::string numbers = fmt::format("set {}, binding {}", binding.set, binding.binding);
  return binding.names.empty() ? numbers : fmt::format("{:?} ({})", binding.names[0], numbers);
}

/// Blocks often share a member's name, so a binding's first name wins over another's later ones.
std::size_t find_binding(const Node& member, const EntryPoint& entry) {
  std::vector<std::size_t> by_first_name, by_any_name;
  std::vector<std::string_view> known;
  for (std::size_t index = 0; index < entry.bindings.size(); ++index) {
    const std::vector<std::string>& names = entry.bindings[index].names;
    known.insert(known.end(), names.begin(), names.end());
    const auto found = std::ranges::find(names, member.key());
    if (found == names.end()) continue;
    by_any_name.push_back(index);
    if (found == names.begin()) by_first_name.push_back(index);
  }
  const auto& matches = by_first_name.empty() ? by_any_name : by_first_name;
  if (matches.size() == 1) return matches.front();
  if (matches.size() > 1) {
    member.fail(fmt::format("both {} and {} answer to {:?}", describe(entry.bindings[matches[0]]),
                            describe(entry.bindings[matches[1]]), member.key()));
  }
  if (known.empty() && !entry.bindings.empty()) {
    member.fail("the shader's names were stripped, so give its bindings as a list");
  }
  member.fail(unknown_name("binding", member.key(), known));
}

std::size_t find_push_member(const Node& member, const EntryPoint& entry) {
  const auto found = std::ranges::find(entry.push_members, member.key(), &PushMember::name);
  if (found != entry.push_members.end()) return found - entry.push_members.begin();
  const auto known = names_of(entry.push_members);
  if (known.empty() && !entry.push_members.empty()) {
    member.fail("the shader's names were stripped, so give its push constants as a list");
  }
  member.fail(unknown_name("push constant", member.key(), known));
}

/// Matches a list by position, or an object through `find`, with `count` things that a shader
/// declares. Those that it does not mention are null.
template <class Find>
std::vector<const Node*> match(const Node* node, std::size_t count, std::string_view what,
                               const Find& find) {
  std::vector<const Node*> matched(count, nullptr);
  if (!node) return matched;
  if (node->is_list()) {
    if (node->items().size() != count) {
      node->fail(fmt::format("the list has {} items, but the shader has {} {}{}",
                             node->items().size(), count, what, count == 1 ? "" : "s"));
    }
    std::ranges::transform(node->items(), matched.begin(), [](const Node& item) { return &item; });
    return matched;
  }
  if (!node->is_object()) node->fail_expecting("a list or an object");
  for (const Node& member : node->members()) {
    const Node*& slot = matched[find(member)];
    if (slot) member.fail(fmt::format("this is the same {} as {:?}", what, slot->key()));
    slot = &member;
  }
  return matched;
}

void flatten(const Node& node, std::vector<const Node*>& scalars) {
  if (!node.is_list()) return scalars.push_back(&node);
  for (const Node& item : node.items()) flatten(item, scalars);
}

std::vector<std::byte> read_push(const Node& command, const EntryPoint& entry) {
  const Node* push = command.find("push");
  const auto values = match(push, entry.push_members.size(), "push constant",
                            [&](const Node& member) { return find_push_member(member, entry); });
  std::vector<std::byte> bytes(entry.push_size);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const PushMember& member = entry.push_members[index];
    if (!values[index]) {
      (push ? *push : command)
          .fail(fmt::format(R"("push" has no value for push constant {} ({:?}))", index,
                            member.name));
    }
    std::vector<const Node*> scalars;
    flatten(*values[index], scalars);
    if (scalars.size() != member.offsets.size()) {
      values[index]->fail(fmt::format("expected {} value{}, found {}", member.offsets.size(),
                                      member.offsets.size() == 1 ? "" : "s", scalars.size()));
    }
    for (std::size_t i = 0; i < scalars.size(); ++i) {
      const std::uint64_t bits = scalars[i]->bits(member.type);
      std::memcpy(&bytes[member.offsets[i]], &bits, size_of(member.type));
    }
  }
  return bytes;
}

}  // namespace

std::size_t JobReader::read_kernel(const Node& command) {
  JobShader& shader = job_.shaders[look_up(command.at("dispatch"), "shader", shader_names_)];
  const EntryPoint& entry = read_entry(command, shader);
  if (entry.stage != Stage::compute) {
    command.at("dispatch").fail(fmt::format("{:?} is not a compute shader", entry.name));
  }
  JobKernel kernel{.shader = static_cast<std::size_t>(&shader - job_.shaders.data()),
                   .entry = &entry};
  if (const Node* size = command.find("subgroup_size")) kernel.subgroup_size = size->count32();

  std::map<std::uint32_t, std::uint64_t> changed;
  if (const Node* constants = command.find("constants")) {
    if (entry.constants.empty() &&
        std::ranges::count(shader.files, compiler::Language::wgsl, compiler::language_of) != 0 &&
        !constants->members().empty()) {
      constants->fail("WGSL overrides are fixed when packing: use `halyard pack --override`");
    }
    std::map<std::uint32_t, std::string_view> given;
    for (const Node& member : constants->members()) {
      const ConstantInfo& constant = find_constant(member, entry);
      if (const auto [first, is_new] = given.emplace(constant.id, member.key()); !is_new) {
        member.fail(fmt::format("this is the same constant as {:?}", first->second));
      }
      kernel.constants.push_back({constant.id, member.scalar(constant.type)});
      const std::uint64_t bits = member.bits(constant.type);
      if (bits != constant.default_bits) changed.emplace(constant.id, bits);
    }
  }

  const auto [found, is_new] = kernels_.try_emplace(
      KernelKey{&entry, std::move(changed), kernel.subgroup_size}, job_.kernels.size());
  if (is_new) {
    kernel.place = command.place();
    job_.kernels.push_back(std::move(kernel));
  }
  if (std::ranges::find(shader.kernels, found->second) == shader.kernels.end()) {
    shader.kernels.push_back(found->second);
  }
  return found->second;
}

JobBinding JobReader::read_binding(const Node& node) const {
  if (node.is_object()) node.allow_keys({"buffer", "offset", "size", "touched"});
  const JobRange range = node.is_object() ? read_range_keys(node) : read_range(node);
  const Node* touched = node.is_object() ? node.find("touched") : nullptr;
  if (!touched) return {.range = range, .touched_size = range.size};

  touched->allow_keys({"offset", "size"});
  const std::uint64_t offset = touched->at("offset").count(), size = touched->at("size").count();
  if (size == 0) touched->fail("the size is 0, and the touched part cannot be empty");
  if (offset > range.size || size > range.size - offset) {
    touched->fail(fmt::format("{} bytes at offset {} reach outside the range, which has {} bytes",
                              size, offset, range.size));
  }
  return {.range = range, .touched_offset = offset, .touched_size = size};
}

std::vector<std::optional<JobBinding>> JobReader::read_bindings(const Node& command,
                                                                const EntryPoint& entry) const {
  const Node* bind = command.find("bind");
  const auto given = match(bind, entry.bindings.size(), "binding",
                           [&](const Node& member) { return find_binding(member, entry); });
  std::vector<std::optional<JobBinding>> bindings(given.size());
  for (std::size_t index = 0; index < given.size(); ++index) {
    const Node* node = given[index];
    if (node && !node->is_null()) {
      bindings[index] = read_binding(*node);
    } else if (entry.bindings[index].access != Access::none) {
      const Node* container = bind ? bind : &command;
      (node ? node : container)
          ->fail(fmt::format(R"(the shader uses {}, but "bind" gives it nothing)",
                             describe(entry.bindings[index])));
    }
  }
  return bindings;
}

JobDispatch JobReader::read_dispatch(const Node& command) {
  command.allow_keys({"dispatch", "label", "entry", "groups", "indirect", "bind", "push",
                      "constants", "subgroup_size"});
  JobDispatch dispatch{.kernel = read_kernel(command)};
  const EntryPoint& entry = *job_.kernels[dispatch.kernel].entry;

  const Node* groups = command.find("groups");
  const Node* indirect = command.find("indirect");
  if (groups && indirect) command.fail(R"(a dispatch takes "groups" or "indirect", not both)");
  if (groups) {
    dispatch.groups = read_groups(*groups);
  } else if (indirect) {
    dispatch.indirect = read_range(*indirect);
  } else {
    command.fail(R"(a dispatch needs "groups" or "indirect")");
  }
  dispatch.bind = read_bindings(command, entry);
  dispatch.push = read_push(command, entry);
  return dispatch;
}

}  // namespace halyard::cli
