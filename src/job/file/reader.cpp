#include "job/file/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "job/input/input_limits.hpp"
#include "job/input/spelling.hpp"

namespace halyard::jobs {
namespace {

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
}

/// Before any file is opened or shader compiled.
void check_counts(const Node& root) {
  const auto members_of = [&](std::string_view key) {
    const Node* object = root.find(key);
    return object ? object->members().size() : 0;
  };
  const auto check = [&](std::size_t count, std::size_t most, std::string_view what) {
    if (count > most) root.fail(fmt::format("{} {} are over the limit of {}", count, what, most));
  };
  std::size_t commands = 0;
  for (const Node& command : root.at("commands").items()) {
    const Node* draws = command.find("draws");
    commands += 1 + (draws ? draws->items().size() : 0);
  }
  check(commands, kMaxCommands, "commands and draws");
  check(members_of("buffers") + members_of("textures"), kMaxResources, "buffers and textures");
  check(members_of("shaders"), kMaxShaders, "shaders");
}

}  // namespace

JobFile read_job(InputFile file, const std::filesystem::path& source_cache) {
  JobReader reader(file.path(), source_cache);
  return std::move(reader).read(*Node::parse(std::move(file)));
}

JobFile JobReader::read(const Node& root) && {
  root.allow_keys({"shaders", "buffers", "bounds", "textures", "commands"});
  check_counts(root);
  if (const Node* buffers = root.find("buffers")) {
    for (const Node& node : buffers->members()) {
      buffer_names_.emplace(node.key(), job_.buffers.size());
      job_.buffers.push_back(read_buffer(node));
    }
  }
  if (const Node* bounds = root.find("bounds")) {
    for (const Node& node : bounds->members()) read_bounds(node);
  }
  if (const Node* textures = root.find("textures")) {
    for (const Node& node : textures->members()) {
      texture_names_.emplace(node.key(), job_.textures.size());
      job_.textures.push_back(read_texture(node));
    }
  }
  if (const Node* shaders = root.find("shaders")) {
    for (const Node& node : shaders->members()) {
      shader_names_.emplace(node.key(), job_.shaders.size());
      job_.shaders.push_back(read_shader(node));
    }
  }
  for (const Node& node : root.at("commands").items()) note_copied_buffers(node);
  for (const Node& node : root.at("commands").items()) job_.commands.push_back(read_command(node));
  return std::move(job_);
}

std::filesystem::path JobReader::read_path(const Node& node) const {
  const std::string& text = node.string();
  if (text.empty()) node.fail_expecting("a file's path");
  // As "data\new.npy" has.
  if (has_control_character(text)) {
    node.fail(fmt::format("the path {:?} has a control character; {}", text, kBackslashAdvice));
  }
  return job_.path.parent_path() / io::path_in_text(text);
}

void JobReader::count_arguments(const Node& command, std::uint64_t bytes) {
  argument_bytes_ += bytes;
  if (argument_bytes_ <= kMaxArgumentBytes) return;
  command.fail(fmt::format("the job's bindings and push constants are over the limit of {} MiB",
                           kMaxArgumentBytes >> 20));
}

std::size_t JobReader::look_up(const Node& name, std::string_view what, const Names& names) {
  if (const auto found = names.find(name.string()); found != names.end()) return found->second;
  std::vector<std::string_view> known;
  for (const auto& [other, index] : names) known.push_back(other);
  name.fail(unknown_name(what, name.string(), known));
}

std::size_t JobReader::look_up_buffer(const Node& name) const {
  if (texture_names_.contains(name.string())) {
    name.fail(fmt::format("{:?} is a texture, and a buffer is needed here", name.string()));
  }
  return look_up(name, "buffer", buffer_names_);
}

Role JobReader::read_role(const Node& node) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"fixed", "input", "output", "transient"});
  const Node* name = node.find("role");
  const Role role = name ? name->choice<Role>(kNames) : Role::fixed;
  // An output's name becomes a file's, which has to stay inside the output folder.
  const std::string& key = node.key();
  if (role == Role::output &&
      (key.empty() || key.contains('/') || key.contains('\\') || has_control_character(key))) {
    node.fail(
        "an output is written as NAME.npy, so its name cannot be empty or hold /, \\ or a "
        "control character");
  }
  return role;
}

TransientDesc JobReader::read_transient(const Node& node, Role role) {
  const Node* flag = node.find("uninitialized");
  if (flag && role != Role::transient) flag->fail("only a transient can be uninitialized");
  return {.uninitialized = flag != nullptr && flag->boolean()};
}

JobRange JobReader::read_range(const Node& node) const {
  if (node.is_string()) {
    const std::size_t index = look_up_buffer(node);
    return {.buffer = index, .size = job_.buffers[index].type.size()};
  }
  if (!node.is_object()) node.fail_expecting(R"(a buffer's name or {"buffer", "offset", "size"})");
  node.allow_keys({"buffer", "offset", "size", "view"});
  return read_range_keys(node);
}

JobRange JobReader::read_range_keys(const Node& node) const {
  JobRange range{.buffer = look_up_buffer(node.at("buffer"))};
  const JobBuffer& buffer = job_.buffers[range.buffer];
  const std::uint64_t total = buffer.type.size();
  if (const Node* offset = node.find("offset")) range.offset = offset->count();
  if (range.offset > total) {
    node.fail(fmt::format("offset {} is outside buffer {:?}, which has {} bytes", range.offset,
                          buffer.name, total));
  }
  const Node* size = node.find("size");
  range.size = size ? size->count() : total - range.offset;
  if (range.size > total - range.offset) {
    node.fail(fmt::format("{} bytes at offset {} reach outside buffer {:?}, which has {} bytes",
                          range.size, range.offset, buffer.name, total));
  }
  return range;
}

JobRange JobReader::read_indirect(const Node& node) const {
  const JobRange range = read_range(node);
  check_dtype(node, range, {{{.type = ScalarType::uint32}}}, "indirect counts");
  return range;
}

JobCommand JobReader::read_command(const Node& node) {
  const Node* kind = nullptr;
  for (const std::string_view key : {"dispatch", "render", "copy", "fill"}) {
    const Node* found = node.find(key);
    if (found && kind) {
      node.fail(fmt::format("a command cannot be both {:?} and {:?}", kind->key(), key));
    }
    if (found) kind = found;
  }
  if (!kind) {
    // Most likely the kind is misspelt, and that is the better message.
    node.allow_keys({"dispatch", "render", "copy", "fill", "label", "entry", "groups", "indirect",
                     "bind", "push", "constants", "subgroup_size", "draws", "to", "value"});
    node.fail(R"(a command needs one of the keys "dispatch", "render", "copy" and "fill")");
  }

  JobCommand command;
  if (const Node* label = node.find("label")) command.label = label->string();
  if (kind->key() == "dispatch") {
    command.action = read_dispatch(node);
  } else if (kind->key() == "render") {
    command.action = read_render(node);
  } else if (kind->key() == "copy") {
    command.action = read_copy(node);
  } else {
    command.action = read_fill(node);
  }
  return command;
}

}  // namespace halyard::jobs
