#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/error.hpp"
#include "halyard/export.h"
#include "halyard/format.hpp"

namespace halyard {

enum class ScalarType : std::uint8_t {
  boolean,  ///< Four bytes.
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,  ///< Buffer addresses too.
  float16,
  float32,
  float64,
};

constexpr std::uint32_t size_of(ScalarType type) {
  constexpr std::array<std::uint32_t, 12> kSizes{4, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return kSizes[static_cast<std::size_t>(type)];
}

/// As NumPy spells it, such as "float32".
constexpr std::string_view to_string(ScalarType type) {
  constexpr std::array<std::string_view, 12> kNames{"bool",   "int8",    "uint8",   "int16",
                                                    "uint16", "int32",   "uint32",  "int64",
                                                    "uint64", "float16", "float32", "float64"};
  const auto index = static_cast<std::size_t>(type);
  return index < kNames.size() ? kNames[index] : "unknown";
}

/// What each component of a vertex attribute is stored as. A packed format is one word.
constexpr ScalarType scalar_of(VertexFormat format) {
  using enum ScalarType;
  const VertexFormatInfo& info = info_of(format);
  if (format == VertexFormat::unorm10_10_10_2) return uint32;
  const bool is_signed = info.name.starts_with('s');
  if (info.size == info.components) return is_signed ? int8 : uint8;
  const bool is_half = info.size == 2 * info.components;
  if (info.name.starts_with('f')) return is_half ? float16 : float32;
  if (is_half) return is_signed ? int16 : uint16;
  return is_signed ? int32 : uint32;
}

/// One axis of an array, a matrix or a vector.
struct Repeat {
  std::uint64_t stride = 0;  ///< In bytes, and not zero.
  std::uint64_t count = 0;   ///< Zero if the length is not fixed.

  bool operator==(const Repeat&) const = default;
};

/// The scalars of one member of a struct, in every element of the arrays around it.
struct BlockField {
  ScalarType type{};
  std::uint64_t offset = 0;       ///< Of the first.
  std::vector<Repeat> repeats{};  ///< The largest stride first.

  bool operator==(const BlockField&) const = default;
};

/// The types that a shader gives to the bytes of a buffer.
struct Block {
  /// Empty if they are not known. They overlap where a binding is declared more than once.
  std::vector<BlockField> fields{};
  /// Whether the shader bit-casts these values between integers and floats.
  bool reinterpreted = false;
  /// Whether it takes them apart, or puts them together, by shifts, bit fields or packing.
  bool packed = false;

  bool operator==(const Block&) const = default;
};

/// A typed array on the host, in C order.
struct ArrayLayout {
  /// Those of one element: several for a struct. Here ScalarType::boolean has one byte.
  std::vector<BlockField> fields{};
  std::uint64_t element_size = 0;
  std::vector<std::uint64_t> shape{};
  /// Its first bytes, if they are at hand. They can show that a member of another type is zero, or
  /// was stored as bits.
  Bytes contents{};
};

/// Fails if the array evidently does not hold what the block declares: with
/// ErrorCode::binding_mismatch for its types, and ErrorCode::misaligned for its padding.
/// docs/shaders.md has the rules.
///
/// Buffers have no types, so the runtime never calls this. The Python module and job files do.
HALYARD_API Result<> check_array(const ArrayLayout& array, const Block& block);

}  // namespace halyard
