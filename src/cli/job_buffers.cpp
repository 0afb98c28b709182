#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "failure.hpp"
#include "job_reader.hpp"
#include "npy.hpp"
#include "spelling.hpp"

namespace halyard::cli {
namespace {

struct RoleName {
  std::string_view name;
  Role role;
};

constexpr auto kRoles = std::to_array<RoleName>({
    {"fixed", Role::fixed},
    {"input", Role::input},
    {"output", Role::output},
    {"transient", Role::transient},
});

/// The row of `table` that a string names.
template <class Table>
auto choose(const Node& node, const Table& table) {
  std::vector<std::string_view> names;
  for (const auto& row : table) {
    if (row.name == node.string()) return row;
    names.push_back(row.name);
  }
  node.fail(unknown_name(node.key(), node.string(), names));
}

/// An output's name becomes a file's, which has to stay inside the output folder.
void check_output_name(const Node& node) {
  const auto is_forbidden = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  if (node.key().empty() || std::ranges::any_of(node.key(), is_forbidden)) {
    node.fail(
        "an output is written as NAME.npy, so its name cannot be empty or hold /, \\ or a "
        "control character");
  }
}

std::vector<std::uint64_t> read_shape(const Node& node) {
  std::vector<std::uint64_t> shape;
  for (const Node& extent : node.items()) shape.push_back(extent.count());
  return shape;
}

std::vector<std::byte> read_data(const Node& node, const Dtype& dtype) {
  if (!dtype.scalar) node.fail(fmt::format("{} values can only come from a file", dtype.name));
  std::vector<std::byte> bytes(node.items().size() * dtype.size);
  std::byte* next = bytes.data();
  for (const Node& item : node.items()) {
    const std::uint64_t bits = item.bits(*dtype.scalar);
    std::memcpy(next, &bits, dtype.size);
    next += dtype.size;
  }
  return bytes;
}

void check_fits(const std::filesystem::path& file, const ArrayType& stored,
                const ArrayType& declared) {
  if (stored.dtype == declared.dtype && stored.size() == declared.size()) return;
  throw bad_input(fmt::format("{} holds {}, but the buffer is declared as {}: the {} differ",
                              file.string(), stored.to_string(), declared.to_string(),
                              stored.dtype == declared.dtype ? "sizes" : "dtypes"));
}

/// Settles the type against the file or the data, where there is one.
void resolve_type(JobBuffer& buffer, const Node& node) {
  const bool has_shape = node.find("shape") != nullptr;
  if (!buffer.file.empty()) {
    const ArrayType stored = read_npy_type(buffer.file);
    if (!node.find("dtype")) buffer.type.dtype = stored.dtype;
    if (!has_shape) buffer.type.shape = stored.shape;
    check_fits(buffer.file, stored, buffer.type);
  } else if (node.find("data")) {
    const std::uint64_t count = buffer.data.size() / buffer.type.dtype.size;
    if (!has_shape) buffer.type.shape.push_back(count);
    if (count != buffer.type.element_count()) {
      throw bad_input(fmt::format(R"("data" has {} values, but {} takes {})", count,
                                  buffer.type.to_string(), buffer.type.element_count()));
    }
  }
  if (buffer.type.size() == 0) {
    throw bad_input(
        fmt::format("{} has no elements, and a buffer cannot be empty", buffer.type.to_string()));
  }
}

}  // namespace

JobBuffer JobReader::read_buffer(const Node& node) const {
  node.allow_keys({"file", "dtype", "shape", "data", "role"});
  const Node* file = node.find("file");
  const Node* dtype = node.find("dtype");
  const Node* shape = node.find("shape");
  const Node* data = node.find("data");

  JobBuffer buffer{.name = node.key(), .place = node.place()};
  if (const Node* role = node.find("role")) buffer.role = choose(*role, kRoles).role;
  if (buffer.role == Role::output) check_output_name(node);
  if (buffer.role == Role::transient && (file || data)) {
    node.fail(R"(a transient starts undefined, so it takes no "file" or "data")");
  }
  if (file && data) node.fail(R"(a buffer takes "file" or "data", not both)");
  if (!file && !(dtype && (shape || data))) {
    node.fail(R"(a buffer needs "file", or "dtype" with "shape" or "data")");
  }

  if (file) buffer.file = read_path(*file);
  if (dtype) buffer.type.dtype = choose(*dtype, kDtypes);
  if (shape) buffer.type.shape = read_shape(*shape);
  if (data) buffer.data = read_data(*data, buffer.type.dtype);
  try {
    resolve_type(buffer, node);
  } catch (const Failure& failure) {
    throw failure.at(buffer.place);
  }
  return buffer;
}

void replace_input(Job& job, std::string_view name, const std::filesystem::path& file) {
  const auto buffer = std::ranges::find(job.buffers, name, &JobBuffer::name);
  if (buffer == job.buffers.end()) {
    std::vector<std::string_view> inputs;
    for (const JobBuffer& other : job.buffers) {
      if (other.role == Role::input) inputs.push_back(other.name);
    }
    throw bad_input(unknown_name("input", name, inputs)).at(job.path.string());
  }
  try {
    if (buffer->role != Role::input) throw bad_input(R"(its role is not "input")");
    check_fits(file, read_npy_type(file), buffer->type);
  } catch (const Failure& failure) {
    throw failure.at(buffer->place);
  }
  buffer->file = file;
}

}  // namespace halyard::cli
