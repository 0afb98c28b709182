#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/error.hpp"
#include "halyard/export.h"
#include "halyard/format.hpp"

/// Scalar types, and the memory layout of a shader's buffer blocks.
namespace halyard {

/// The type of a scalar in a shader or a host array.
enum class ScalarType : std::uint8_t {
  boolean,  ///< Four bytes.
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,  ///< Also used for buffer addresses.
  float16,
  float32,
  float64,
};

/// The size of a scalar in bytes.
constexpr std::uint32_t size_of(ScalarType type) {
  constexpr std::array<std::uint32_t, 12> kSizes{4, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return kSizes[static_cast<std::size_t>(type)];
}

/// The type's NumPy name, such as "float32".
constexpr std::string_view to_string(ScalarType type) {
  constexpr std::array<std::string_view, 12> kNames{"bool",   "int8",    "uint8",   "int16",
                                                    "uint16", "int32",   "uint32",  "int64",
                                                    "uint64", "float16", "float32", "float64"};
  const auto index = static_cast<std::size_t>(type);
  return index < kNames.size() ? kNames[index] : "unknown";
}

/// The storage type of each component of a vertex attribute. A packed format is one uint32.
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
  std::uint64_t stride = 0;  ///< In bytes. Never zero.
  std::uint64_t count = 0;   ///< Zero for a runtime-sized array.

  bool operator==(const Repeat&) const = default;
};

/// The location of one struct member's scalars, across all elements of any enclosing arrays.
struct BlockField {
  ScalarType type{};
  std::uint64_t offset = 0;       ///< The byte offset of the first scalar.
  std::vector<Repeat> repeats{};  ///< Largest stride first.

  bool operator==(const BlockField&) const = default;
};

/// The types that a shader declares for the contents of a buffer.
struct Block {
  /// Empty if the types are unknown. Fields overlap if the binding is declared more than once.
  std::vector<BlockField> fields{};
  /// Whether the shader bit-casts these values between integers and floats.
  bool reinterpreted = false;
  /// Whether the shader packs or unpacks these values with shifts, bit fields or pack functions.
  bool packed = false;

  bool operator==(const Block&) const = default;
};

/// A typed host array, in row-major (C) order.
struct ArrayLayout {
  /// The fields of one element; a struct has several. Here ScalarType::boolean is one byte.
  std::vector<BlockField> fields{};
  std::uint64_t element_size = 0;
  std::vector<std::uint64_t> shape{};
  /// The array's first bytes, if available. They let the check accept a member of a different type
  /// whose value is zero or was stored as raw bits.
  Bytes contents{};
};

/// Checks a host array against a shader's block. A clear mismatch fails with
/// ErrorCode::binding_mismatch for types, or ErrorCode::misaligned for padding.
/// docs/guides/shaders.md has the rules.
///
/// Buffers are untyped, so the runtime never calls this. The Python module and job files do.
HALYARD_API Result<> check_array(const ArrayLayout& array, const Block& block);

}  // namespace halyard
