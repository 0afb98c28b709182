#include "job/formats/npy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "job/input/failure.hpp"
#include "job/input/input_limits.hpp"

namespace halyard::jobs {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kVersionSize = 2;
constexpr std::size_t kHeaderAlignment = 64;

struct Header {
  ArrayType type;
  bool big_endian = false;
  bool fortran_order = false;
};

/// Reads the Python literal `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : text_(text), rest_(text) {}

  Header parse() {
    std::vector<std::string_view> missing{"descr", "fortran_order", "shape"};
    expect("{");
    while (!take("}")) {
      const std::string_view key = quoted();
      if (std::erase(missing, key) == 0) fail(fmt::format("the key {:?} is out of place", key));
      expect(":");
      if (key == "descr") {
        read_dtype();
      } else if (key == "shape") {
        read_shape();
      } else {
        header_.fortran_order = take("True");
        if (!header_.fortran_order) expect("False");
      }
      take(",");
    }
    if (!missing.empty()) fail(fmt::format("the key {:?} is missing", missing.front()));
    return header_;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw bad_input(fmt::format("the header is damaged at its byte {}: {}",
                                text_.size() - rest_.size(), cause));
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view token) {
    skip_blanks();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail(fmt::format("expected {:?}", token));
  }

  std::string_view quoted() {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == rest_.npos) fail("expected a string");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  void read_dtype() {
    if (take("[")) throw bad_input("a structured dtype is not supported; save a plain array");
    const std::string_view descr = quoted();
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto found = std::ranges::find(kDtypes, code, &Dtype::code);
    if (found == kDtypes.end()) {
      throw bad_input(fmt::format("the dtype {:?} is neither a number nor bool", descr));
    }
    header_.type.dtype = *found;
    header_.big_endian = descr.starts_with('>');
  }

  void read_shape() {
    expect("(");
    while (!take(")")) {
      std::uint64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc{}) fail("expected the length of a dimension");
      rest_.remove_prefix(end - rest_.data());
      header_.type.shape.push_back(extent);
      take("L");  // Python 2 wrote it after long integers.
      take(",");
    }
  }

  std::string_view text_;
  std::string_view rest_;
  Header header_;
};

/// Leaves `file` at the first element.
Header read_header(InputFile& file) {
  const auto read_part = [&](std::size_t size) {
    if (size > file.left()) file.fail("is cut short inside its header");
    if (size > kMaxNpyHeader) {
      file.fail(fmt::format("has a header over the limit of {} KiB", kMaxNpyHeader >> 10));
    }
    return file.read_up_to(size);
  };

  const std::string magic = file.read_up_to(kMagic.size());
  if (magic.starts_with("PK")) file.fail("is a .npz archive; save one array with numpy.save");
  if (magic != kMagic) file.fail("is not a .npy file; write it with numpy.save");
  const int version = static_cast<unsigned char>(read_part(kVersionSize).front());
  if (version < 1 || version > 3) {
    file.fail(fmt::format("is a .npy file of version {}; versions 1 to 3 are known", version));
  }
  const std::string length_bytes = read_part(version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  const std::string text = read_part(length);
  try {
    Header header = HeaderParser(text).parse();
    if (file.left() != header.type.size()) {
      throw bad_input(fmt::format("has {} bytes after its header, but {} takes {}", file.left(),
                                  header.type.to_string(), header.type.size()));
    }
    return header;
  } catch (const Failure& failure) {
    throw failure.at(file.path().string());
  }
}

void swap_byte_order(std::span<std::byte> bytes, const Dtype& dtype) {
  const std::size_t width = dtype.is_complex() ? dtype.size / 2 : dtype.size;
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    std::ranges::reverse(bytes.subspan(at, width));
  }
}

std::vector<std::byte> to_c_order(std::span<const std::byte> fortran, const ArrayType& type) {
  const std::size_t rank = type.shape.size();
  std::vector<std::uint64_t> strides(rank, type.dtype.size), index(rank, 0);
  for (std::size_t axis = 1; axis < rank; ++axis) {
    strides[axis] = strides[axis - 1] * type.shape[axis - 1];
  }
  std::vector<std::byte> bytes(fortran.size());
  std::uint64_t from = 0;
  for (std::size_t to = 0; to < bytes.size(); to += type.dtype.size) {
    std::memcpy(&bytes[to], &fortran[from], type.dtype.size);
    for (std::size_t axis = rank; axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < type.shape[axis]) break;
      from -= strides[axis] * type.shape[axis];
      index[axis] = 0;
    }
  }
  return bytes;
}

}  // namespace

ArrayType read_npy_type(InputFile file) { return read_header(file).type; }

std::vector<std::byte> read_npy_elements(InputFile file) {
  const Header header = read_header(file);
  std::vector<std::byte> bytes(header.type.size());
  file.read(bytes);
  if (header.big_endian) swap_byte_order(bytes, header.type.dtype);
  if (header.fortran_order) return to_c_order(bytes, header.type);
  return bytes;
}

std::string npy_header(const ArrayType& type) {
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 type.dtype.size == 1 ? '|' : '<', type.dtype.code,
                                 fmt::join(type.shape, ", "), type.shape.size() == 1 ? "," : "");
  // With at most kMaxDimensions, the length always fits the two bytes of version 1.0.
  const std::size_t unpadded = kMagic.size() + kVersionSize + 2 + text.size();
  text.append(kHeaderAlignment - 1 - unpadded % kHeaderAlignment, ' ').push_back('\n');
  const std::string version_and_length{1, 0, static_cast<char>(text.size() & 0xFF),
                                       static_cast<char>(text.size() >> 8)};
  return std::string(kMagic) + version_and_length + text;
}

}  // namespace halyard::jobs
