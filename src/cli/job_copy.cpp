#include <fmt/format.h>

#include "failure.hpp"
#include "job_reader.hpp"
#include "texels.hpp"

namespace halyard::cli {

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

}  // namespace halyard::cli
