#include "job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "failure.hpp"
#include "job_reader.hpp"
#include "spelling.hpp"
#include "texels.hpp"

namespace halyard::cli {

Job read_job(const std::filesystem::path& path, const std::filesystem::path& source_cache) {
  return JobReader(path, source_cache).read(*Node::parse_file(path));
}

std::string label_of(const Job& job, const JobPipeline& pipeline) {
  const std::size_t first = pipeline.stages.front().shader, last = pipeline.stages.back().shader;
  return job.shaders[first].name + (first == last ? "" : '+' + job.shaders[last].name);
}

namespace {

void replace_input(Job& job, std::string_view name, const std::filesystem::path& file) {
  std::vector<std::string_view> inputs;
  const auto replace = [&](auto& resource, const auto& check, const auto& type) {
    if (resource.role == Role::input) inputs.push_back(resource.name);
    if (resource.name != name) return false;
    try {
      if (resource.role != Role::input) throw bad_input(R"(its role is not "input")");
      check(file, type);
    } catch (const Failure& failure) {
      throw failure.at(resource.place);
    }
    resource.file = file;
    return true;
  };
  for (JobBuffer& buffer : job.buffers) {
    if (replace(buffer, check_buffer_file, buffer.type)) return;
  }
  for (JobTexture& texture : job.textures) {
    if (replace(texture, check_texel_file, texture.shape)) return;
  }
  throw bad_input(unknown_name("input", name, inputs)).at(job.path.string());
}

}  // namespace

void replace_inputs(Job& job, std::span<const std::string> assignments) {
  std::set<std::string> replaced;
  for (const std::string& assignment : assignments) {
    try {
      const std::size_t equals = assignment.find('=');
      if (equals == std::string::npos || equals + 1 == assignment.size()) {
        throw bad_input("expected NAME=FILE.npy");
      }
      const std::string name = assignment.substr(0, equals);
      if (!replaced.insert(name).second) throw bad_input(fmt::format("{:?} is given twice", name));
      replace_input(job, name, assignment.substr(equals + 1));
    } catch (const Failure& failure) {
      throw failure.at("--input " + assignment);
    }
  }
}

Job JobReader::read(const Node& root) && {
  root.allow_keys({"shaders", "buffers", "textures", "commands"});
  if (const Node* buffers = root.find("buffers")) {
    for (const Node& node : buffers->members()) {
      buffer_names_.emplace(node.key(), job_.buffers.size());
      job_.buffers.push_back(read_buffer(node));
    }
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
  for (const Node& node : root.at("commands").items()) job_.commands.push_back(read_command(node));
  return std::move(job_);
}

std::filesystem::path JobReader::read_path(const Node& node) const {
  const std::string& text = node.string();
  if (text.empty() || text.contains('\0')) node.fail_expecting("a file's path");
  return job_.path.parent_path() / std::u8string(text.begin(), text.end());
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
  const auto is_forbidden = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  if (role == Role::output &&
      (node.key().empty() || std::ranges::any_of(node.key(), is_forbidden))) {
    node.fail(
        "an output is written as NAME.npy, so its name cannot be empty or hold /, \\ or a "
        "control character");
  }
  return role;
}

JobRange JobReader::read_range(const Node& node) const {
  if (node.is_string()) {
    const std::size_t index = look_up_buffer(node);
    return {.buffer = index, .size = job_.buffers[index].type.size()};
  }
  if (!node.is_object()) node.fail_expecting(R"(a buffer's name or {"buffer", "offset", "size"})");
  node.allow_keys({"buffer", "offset", "size"});
  return read_range_keys(node);
}

JobRange JobReader::read_range_keys(const Node& node) const {
  JobRange range{.buffer = look_up_buffer(node.at("buffer"))};
  const JobBuffer& buffer = job_.buffers[range.buffer];
  const std::uint64_t total = buffer.type.size();
  if (const Node* offset = node.find("offset")) range.offset = offset->count();
  if (range.offset >= total) {
    node.fail(fmt::format("offset {} is outside buffer {:?}, which has {} bytes", range.offset,
                          buffer.name, total));
  }
  const Node* size = node.find("size");
  range.size = size ? size->count() : total - range.offset;
  if (range.size == 0) node.fail("the size is 0, and a range cannot be empty");
  if (range.size > total - range.offset) {
    node.fail(fmt::format("{} bytes at offset {} reach outside buffer {:?}, which has {} bytes",
                          range.size, range.offset, buffer.name, total));
  }
  return range;
}

JobCopy JobReader::read_copy(const Node& command) const {
  command.allow_keys({"copy", "to", "label"});
  const auto read_end = [&](const Node& node) -> JobCopy::End {
    if (!node.is_string() || buffer_names_.contains(node.string()) || texture_names_.empty()) {
      return read_range(node);
    }
    if (const auto found = texture_names_.find(node.string()); found != texture_names_.end()) {
      return found->second;
    }
    Names all = buffer_names_;
    all.insert(texture_names_.begin(), texture_names_.end());
    return look_up(node, "buffer or texture", all);
  };
  const JobCopy copy{.from = read_end(command.at("copy")), .to = read_end(command.at("to"))};

  // The library would copy to or from a part of the larger.
  const auto extent_of = [&](const JobCopy::End& end) {
    if (const auto* range = std::get_if<JobRange>(&end))
      return fmt::format("{} bytes", range->size);
    const TextureShape& shape = job_.textures[std::get<std::size_t>(end)].shape;
    if (copy.from.index() == copy.to.index()) {
      return fmt::format("{} x {} x {} texels", shape.size.width, shape.size.height,
                         shape.size.depth);
    }
    try {
      return fmt::format("{} bytes", array_type_of(shape).size());
    } catch (const Failure& failure) {
      throw failure.at(command.place());
    }
  };
  if (std::holds_alternative<JobRange>(copy.from) && std::holds_alternative<JobRange>(copy.to)) {
    return copy;
  }
  if (const std::string from = extent_of(copy.from), to = extent_of(copy.to); from != to) {
    command.fail(fmt::format("the sizes differ: {} cannot be copied to {}", from, to));
  }
  return copy;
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
    node.allow_keys({"fill", "value", "label"});
    command.action = JobFill{.range = read_range(*kind), .value = node.at("value").count32()};
  }
  return command;
}

}  // namespace halyard::cli
