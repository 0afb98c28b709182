#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "job/file/reader.hpp"
#include "job/formats/npy.hpp"
#include "job/input/failure.hpp"

namespace halyard::jobs {
namespace {

Dtype read_dtype(const Node& node) {
  std::array<std::string_view, kDtypes.size()> names;
  std::ranges::transform(kDtypes, names.begin(), &Dtype::name);
  return kDtypes[node.choice<std::size_t>(names)];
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
    const ArrayType stored = read_npy_type(InputFile(buffer.file));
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
  buffer.type.size();  // It throws if that is too large.
}

}  // namespace

JobBuffer JobReader::read_buffer(const Node& node) const {
  node.allow_keys({"file", "dtype", "shape", "data", "role", "uninitialized"});
  const Node* file = node.find("file");
  const Node* dtype = node.find("dtype");
  const Node* shape = node.find("shape");
  const Node* data = node.find("data");

  JobBuffer buffer{.name = node.key(), .place = node.place(), .role = read_role(node)};
  if (buffer.role == Role::transient && (file || data)) {
    node.fail(R"(a transient has no first contents, so it takes no "file" or "data")");
  }
  buffer.transient = read_transient(node, buffer.role);
  if (file && data) node.fail(R"(a buffer takes "file" or "data", not both)");
  if (!file && !(dtype && (shape || data))) {
    node.fail(R"(a buffer needs "file", or "dtype" with "shape" or "data")");
  }

  if (file) buffer.file = read_path(*file);
  if (dtype) buffer.type.dtype = read_dtype(*dtype);
  if (shape) buffer.type.shape = read_shape(*shape);
  if (data) buffer.data = read_data(*data, buffer.type.dtype);
  try {
    resolve_type(buffer, node);
  } catch (const Failure& failure) {
    throw failure.at(buffer.place);
  }
  return buffer;
}

Dtype JobReader::dtype_of(const Node& node, const JobRange& range) const {
  const Node* view = node.is_object() ? node.find("view") : nullptr;
  return view ? read_dtype(*view) : job_.buffers[range.buffer].type.dtype;
}

void JobReader::check_dtype(const Node& node, const JobRange& range, const Block& block,
                            std::string_view reader) const {
  const JobBuffer& buffer = job_.buffers[range.buffer];
  ArrayType type{dtype_of(node, range)};
  // Unless a copy links a transient to other memory, its dtype only gives its size.
  if ((buffer.role == Role::transient && !copied_.contains(buffer.name)) || range.size == 0) return;
  if (type.dtype == buffer.type.dtype && range.size == buffer.type.size()) type = buffer.type;
  ArrayLayout layout = type.layout();
  if (check_array(layout, block)) return;

  // A block of parameters may mix types, which its values can show.
  constexpr std::uint64_t kLargestParameters = 65536;
  const bool has_small_file = !buffer.file.empty() && buffer.type.size() <= kLargestParameters;
  const std::vector<std::byte> contents =
      has_small_file ? read_npy_elements(InputFile(buffer.file)) : buffer.data;
  if (!contents.empty()) layout.contents = Bytes(contents).subspan(range.offset);
  const Result<> suits = check_array(layout, block);
  if (suits) return;

  const auto types = types_in(block);
  std::string fix = "pad it";
  if (suits.error().code == ErrorCode::binding_mismatch) {
    fix = types.size() > 1
              ? "store its bits as uint32"
              : fmt::format(R"(make its dtype {0}, converting a file with .astype(np.{0}))",
                            types[0]);
  }
  node.fail(fmt::format(R"(buffer {0:?}, which is {1}, does not suit {2}: {3}; {4}, or pass its )"
                        R"(bytes as they are with {{"buffer": {0:?}, "view": "uint8"}})",
                        buffer.name, buffer.type.to_string(), reader, suits.error().message, fix));
}

void JobReader::read_bounds(const Node& node) {
  const auto found = buffer_names_.find(node.key());
  JobBuffer* buffer = found == buffer_names_.end() ? nullptr : &job_.buffers[found->second];
  if (!buffer || buffer->role != Role::input || !buffer->type.dtype.is_integer()) {
    node.fail(R"(only a buffer of integers whose role is "input" has bounds)");
  }
  const ScalarType type = buffer->type.dtype.scalar.value_or(ScalarType::int64);
  std::vector<std::int64_t> ends;
  for (const Node& end : node.items()) {
    (void)end.bits(type);  // Each has to be a value of the dtype.
    ends.push_back(static_cast<std::int64_t>(end.bits(ScalarType::int64)));
  }
  if (ends.size() != 2 || ends[0] > ends[1]) node.fail("expected [least, greatest]");
  buffer->bounds = {.least = ends[0], .greatest = ends[1]};
}

void check_buffer_file(const std::filesystem::path& file, const JobBuffer& buffer) {
  const ArrayType stored = read_npy_type(InputFile(file));
  const bool converts = buffer.bounds && stored.dtype.is_integer();
  if (converts && stored.element_count() == buffer.type.element_count()) return;
  check_fits(file, stored, buffer.type);
}

}  // namespace halyard::jobs
