// Whether a typed array suits a shader's block. Only what is evidently wrong is refused.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <ranges>

#include "halyard/block.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard {
namespace detail {
namespace {

constexpr bool is_integer(ScalarType type) {
  return type != ScalarType::boolean && type < ScalarType::float16;
}

constexpr std::uint32_t size_on_host(ScalarType type) {
  return type == ScalarType::boolean ? 1 : size_of(type);
}

bool suits(ScalarType given, ScalarType declared, const Block& block) {
  using enum ScalarType;
  if (declared == boolean) declared = uint32;
  const std::uint32_t size = size_on_host(given);
  if (given == declared || given == uint8) return true;  // The latter is raw bytes.
  if (size > size_of(declared)) return given == uint32;  // Words, with narrower values in them.
  if (size == size_of(declared) ? block.reinterpreted : block.packed && size < 4) return true;
  if (!is_integer(declared)) return false;
  if (size == size_of(declared)) return given < float16;  // Only the sign differs.
  return size_of(declared) == 4 && given != boolean;      // Packed into words.
}

/// Whether one of its scalars, of `size` bytes each, has the byte at `offset`.
bool covers(const BlockField& field, std::uint32_t size, std::uint64_t offset) {
  if (offset < field.offset) return false;
  offset -= field.offset;
  for (const auto& [stride, count] : field.repeats) {
    if (count != 0 && offset / stride >= count) return false;
    offset %= stride;
  }
  return offset < size;
}

bool is_open_ended(const BlockField& field) {
  return std::ranges::count(field.repeats, 0U, &Repeat::count) != 0;
}

/// What the shader makes of the scalar at `offset`.
struct Reading {
  const BlockField* field = nullptr;  ///< Null if it is padding there.
  bool suits = false;
};

Reading reading_at(const Block& block, std::uint64_t offset, ScalarType given) {
  Reading reading;
  for (const BlockField& field : block.fields) {
    if (!covers(field, size_of(field.type), offset)) continue;
    reading = {&field, suits(given, field.type, block)};
    if (reading.suits) break;
  }
  return reading;
}

Failure other_type(ScalarType given, ScalarType declared, std::optional<std::uint64_t> offset) {
  return fail(ErrorCode::binding_mismatch,
              {"it holds ", to_string(given), offset ? join({" at byte ", *offset}) : "",
               ", where ", to_string(declared), " is expected"});
}

/// Whether an element's bits make sense as `field`, whose type the array does not have. As a float,
/// a small integer's would be subnormal or not a number. Empty if the bits are not known.
std::optional<bool> holds_bits_for(const BlockField& field, ScalarType given, Bytes contents) {
  std::uint32_t bits = 0;
  if (size_of(field.type) != sizeof bits || size_on_host(given) != sizeof bits ||
      contents.size() < sizeof bits || field.offset > contents.size() - sizeof bits) {
    return std::nullopt;
  }
  std::memcpy(&bits, &contents[field.offset], sizeof bits);
  const auto number = std::bit_cast<float>(bits);
  if (field.type != ScalarType::float32) return bits == 0 || !std::isnormal(number);
  return !std::isnan(number) && std::fpclassify(number) != FP_SUBNORMAL;
}

/// An array of one type may stand for an array of structs of several, as it often does for
/// particles. Other members are judged by their values. If those are not known, a block of fixed
/// size has to agree in every member, unless the array is of words.
Result<> check_plain(const ArrayLayout& array, const Block& block) {
  const ScalarType given = array.fields[0].type;
  const auto is_suited = [&](const BlockField& it) { return suits(given, it.type, block); };
  if (std::ranges::none_of(block.fields, is_suited)) {
    return other_type(given, block.fields.back().type, std::nullopt);
  }
  const bool is_lenient =
      given == ScalarType::uint32 || std::ranges::any_of(block.fields, is_open_ended);
  for (const BlockField& field : block.fields) {
    if (is_suited(field) || is_open_ended(field) || reading_at(block, field.offset, given).suits ||
        holds_bits_for(field, given, array.contents).value_or(is_lenient)) {
      continue;
    }
    return other_type(given, field.type, field.offset);
  }
  return {};
}

/// A vector that starts in the shader's padding and ends in a member is out of place.
Result<> check_starts_in_place(const BlockField& given, const Block& block) {
  std::uint64_t last = given.offset;
  for (const auto& [stride, count] : given.repeats)
    last += stride * (std::max<std::uint64_t>(count, 1) - 1);
  const BlockField* reached = reading_at(block, last, given.type).field;
  if (reached == nullptr) return {};
  return fail(ErrorCode::misaligned, {"it has a member at byte ", given.offset,
                                      ", which is expected at byte ", reached->offset});
}

/// Either side may spell out padding that the other leaves implicit, so members are out of place
/// only if each side has one that the other lacks.
Result<> check_record(const ArrayLayout& array, const Block& block) {
  const BlockField* unread = nullptr;
  for (const BlockField& given : array.fields) {
    const auto [field, suited] = reading_at(block, given.offset, given.type);
    if (field == nullptr && given.type != ScalarType::uint8) {
      HALYARD_TRY(check_starts_in_place(given, block));
      unread = &given;
    }
    if (field != nullptr && !suited) return other_type(given.type, field->type, given.offset);
  }
  if (unread == nullptr) return {};
  for (const BlockField& field : block.fields) {
    const auto supplies = [&](const BlockField& given) {
      return covers(given, size_on_host(given.type), field.offset % array.element_size);
    };
    if (std::ranges::any_of(array.fields, supplies)) continue;
    return fail(ErrorCode::misaligned,
                {"it has a member at byte ", unread->offset, ", where none is expected, and none ",
                 "at byte ", field.offset, ", where ", to_string(field.type), " is"});
  }
  return {};
}

/// Of a block that is one array.
struct Element {
  std::uint64_t stride = 0;
  std::uint64_t unpadded = 0;  ///< The bytes in its scalars.
};

std::optional<Element> element_of(const Block& block) {
  Element element;
  for (const auto& [type, offset, repeats] : block.fields) {
    if (repeats.empty() || offset >= repeats[0].stride) return std::nullopt;
    if (element.stride != 0 && element.stride != repeats[0].stride) return std::nullopt;
    element.stride = repeats[0].stride;
    std::uint64_t bytes = size_of(type);
    for (const Repeat& inner : repeats | std::views::drop(1)) bytes *= inner.count;
    element.unpadded += bytes;
  }
  return element;
}

/// Finds rows that lack the shader's padding, as those of three floats do for an array of vec3.
Result<> check_stride(const ArrayLayout& array, const Block& block) {
  const auto element = element_of(block);
  if (!element || array.shape.empty()) return {};
  const auto [stride, unpadded] = *element;
  const auto is_out_of_step = [&](std::uint64_t size) {
    return size != 0 && size % stride != 0 && stride % size != 0;
  };
  std::uint64_t row = array.element_size;
  std::uint64_t wrong = is_out_of_step(row) ? row : 0;
  for (const std::uint64_t length : array.shape | std::views::drop(1) | std::views::reverse) {
    row *= length;
    if (row == stride) return {};
    if (row == unpadded && is_out_of_step(row)) wrong = row;
  }
  if (wrong == 0) return {};
  return fail(ErrorCode::misaligned, {"its elements are ", wrong,
                                      " bytes apart, where a stride of ", stride, " is expected"});
}

Result<> check_well_formed(const std::vector<BlockField>& fields) {
  for (const BlockField& field : fields) {
    HALYARD_TRY(check_known("a field's type", field.type, ScalarType::float64));
    if (std::ranges::count(field.repeats, 0U, &Repeat::stride) == 0) continue;
    return fail(ErrorCode::invalid_argument, {"a field has a stride of 0"});
  }
  return {};
}

}  // namespace
}  // namespace detail

Result<> check_array(const ArrayLayout& array, const Block& block) {
  using namespace detail;
  return guarded([&]() -> Result<> {
    HALYARD_TRY(check_well_formed(array.fields));
    HALYARD_TRY(check_well_formed(block.fields));
    const auto is_raw = [](const BlockField& it) { return it.type == ScalarType::uint8; };
    if (block.fields.empty() || array.element_size == 0 ||
        std::ranges::all_of(array.fields, is_raw)) {
      return {};
    }
    HALYARD_TRY(array.fields.size() == 1 ? check_plain(array, block) : check_record(array, block));
    return check_stride(array, block);
  });
}

}  // namespace halyard
