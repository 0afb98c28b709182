#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/entry_point.hpp"

namespace halyard::jobs {

/// One of NumPy's element types.
struct Dtype {
  std::string_view name;
  std::string_view code;  ///< In a .npy header, after the byte order.
  std::uint32_t size = 0;
  /// What a number in a job file converts to; its low `size` bytes are the element.
  std::optional<ScalarType> scalar{};

  bool is_complex() const { return code.starts_with('c'); }
  bool is_signed_integer() const { return code.starts_with('i'); }
  bool is_integer() const { return is_signed_integer() || code.starts_with('u'); }
  bool operator==(const Dtype&) const = default;
};

inline constexpr auto kDtypes = std::to_array<Dtype>({
    {"float32", "f4", 4, ScalarType::float32},
    {"float16", "f2", 2, ScalarType::float16},
    {"float64", "f8", 8, ScalarType::float64},
    {"int32", "i4", 4, ScalarType::int32},
    {"uint32", "u4", 4, ScalarType::uint32},
    {"int8", "i1", 1, ScalarType::int8},
    {"uint8", "u1", 1, ScalarType::uint8},
    {"int16", "i2", 2, ScalarType::int16},
    {"uint16", "u2", 2, ScalarType::uint16},
    {"int64", "i8", 8, ScalarType::int64},
    {"uint64", "u8", 8, ScalarType::uint64},
    {"bool", "b1", 1, ScalarType::boolean},
    {"complex64", "c8", 8},
    {"complex128", "c16", 16},
    {"float128", "f16", 16},
    {"complex256", "c32", 32},
});

/// What the bytes of a buffer mean to NumPy: little-endian elements in C order.
struct ArrayType {
  Dtype dtype;
  std::vector<std::uint64_t> shape;

  /// In bytes. Throws a Failure if the shape is more than NumPy can hold.
  std::uint64_t size() const;
  std::uint64_t element_count() const { return size() / dtype.size; }
  /// Such as "float32 [16, 4]".
  std::string to_string() const;
  ArrayLayout layout() const;
};

/// The names of its fields' types, each once.
std::vector<std::string_view> types_in(const Block& block);

}  // namespace halyard::jobs
