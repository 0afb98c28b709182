#include <fmt/format.h>

#include "job/file/reader.hpp"
#include "job/formats/texels.hpp"
#include "job/input/failure.hpp"

namespace halyard::jobs {
namespace {

/// Any number of elements of that type.
Block block_of(const Dtype& dtype) {
  if (dtype.scalar == ScalarType::boolean) return {{{.type = ScalarType::uint8}}};
  return {ArrayType{dtype}.layout().fields};
}

}  // namespace

JobFill JobReader::read_fill(const Node& command) const {
  command.allow_keys({"fill", "value", "label"});
  const JobRange range = read_range(command.at("fill"));
  const Node& value = command.at("value");
  const Dtype dtype = dtype_of(command.at("fill"), range);
  const bool is_half = dtype.scalar == ScalarType::float16;
  if (!is_half && dtype.scalar != ScalarType::float32) return {range, value.count32()};
  if (value.is_real()) {
    const auto bits =
        static_cast<std::uint32_t>(value.bits(is_half ? ScalarType::float16 : ScalarType::float32));
    return {range, is_half ? bits * 0x10001U : bits};
  }
  const std::uint32_t bits = value.count32();
  if (bits != 0 && bits < (is_half ? 1U << 10 : 1U << 23)) {
    value.fail(
        fmt::format(R"(an integer is taken as bits, and as {0} these are nearly zero; write )"
                    R"({1}.0 for the number, or give the range "view": "uint32")",
                    dtype.name, bits));
  }
  return {range, bits};
}

void JobReader::note_copied_buffers(const Node& command) {
  if (!command.is_object() || !command.find("copy")) return;
  for (const Node* end : {command.find("copy"), command.find("to")}) {
    if (end && end->is_object()) end = end->find("buffer");
    if (end && end->is_string()) copied_.insert(end->string());
  }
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
  const auto* source = std::get_if<JobRange>(&copy.from);
  const auto* target = std::get_if<JobRange>(&copy.to);
  if (source && target) {
    if (const Dtype dtype = dtype_of(command.at("to"), *target);
        dtype.scalar != ScalarType::uint8) {
      check_dtype(command.at("copy"), *source, block_of(dtype), "the copy's destination");
    }
    return copy;
  }
  if (const std::string from = extent_of(copy.from), to = extent_of(copy.to); from != to) {
    command.fail(fmt::format("the sizes differ: {} cannot be copied to {}", from, to));
  }
  if (source || target) {
    const TextureShape& shape =
        job_.textures[std::get<std::size_t>(source ? copy.to : copy.from)].shape;
    check_dtype(command.at(source ? "copy" : "to"), source ? *source : *target,
                block_of(array_type_of(shape).dtype),
                fmt::format("the texels of {}", info_of(shape.format).name));
    return copy;
  }
  // The library would reinterpret the bytes.
  const auto format_of = [&](const JobCopy::End& end) {
    return info_of(job_.textures[std::get<std::size_t>(end)].shape.format).name;
  };
  if (const auto from = format_of(copy.from), to = format_of(copy.to); from != to) {
    command.fail(fmt::format("the formats differ: {} cannot be copied to {}", from, to));
  }
  return copy;
}

}  // namespace halyard::jobs
