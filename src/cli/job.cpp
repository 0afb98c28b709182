#include "job.hpp"

#include <fmt/format.h>

#include "failure.hpp"
#include "job_reader.hpp"
#include "spelling.hpp"

namespace halyard::cli {

Job read_job(const std::filesystem::path& path, const std::filesystem::path& source_cache) {
  return JobReader(path, source_cache).read(*Node::parse_file(path));
}

Job JobReader::read(const Node& root) && {
  root.allow_keys({"shaders", "buffers", "commands"});
  if (const Node* buffers = root.find("buffers")) {
    for (const Node& node : buffers->members()) {
      buffer_names_.emplace(node.key(), job_.buffers.size());
      job_.buffers.push_back(read_buffer(node));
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

JobRange JobReader::read_range(const Node& node) const {
  if (node.is_string()) {
    const std::size_t index = look_up(node, "buffer", buffer_names_);
    return {.buffer = index, .size = job_.buffers[index].type.size()};
  }
  if (!node.is_object()) node.fail_expecting(R"(a buffer's name or {"buffer", "offset", "size"})");
  node.allow_keys({"buffer", "offset", "size"});
  return read_range_keys(node);
}

JobRange JobReader::read_range_keys(const Node& node) const {
  JobRange range{.buffer = look_up(node.at("buffer"), "buffer", buffer_names_)};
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

JobCommand JobReader::read_command(const Node& node) {
  const Node* kind = nullptr;
  for (const std::string_view key : {"dispatch", "copy", "fill"}) {
    const Node* found = node.find(key);
    if (found && kind) {
      node.fail(fmt::format("a command cannot be both {:?} and {:?}", kind->key(), key));
    }
    if (found) kind = found;
  }
  if (!kind) {
    // Most likely the kind is misspelt, and that is the better message.
    node.allow_keys({"dispatch", "copy", "fill", "label", "entry", "groups", "indirect", "bind",
                     "push", "constants", "subgroup_size", "to", "value"});
    node.fail(R"(a command needs one of the keys "dispatch", "copy" and "fill")");
  }

  JobCommand command;
  if (const Node* label = node.find("label")) command.label = label->string();
  if (kind->key() == "dispatch") {
    command.action = read_dispatch(node);
  } else if (kind->key() == "copy") {
    node.allow_keys({"copy", "to", "label"});
    command.action = JobCopy{.from = read_range(*kind), .to = read_range(node.at("to"))};
  } else {
    node.allow_keys({"fill", "value", "label"});
    command.action = JobFill{.range = read_range(*kind), .value = node.at("value").count32()};
  }
  return command;
}

}  // namespace halyard::cli
