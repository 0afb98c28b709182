#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "halyard/kernel.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard {
namespace {

using Bits = std::optional<std::uint64_t>;
using Value = std::variant<bool, std::int64_t, std::uint64_t, double>;

template <class Integer>
Bits whole_number(const Value& value) {
  const auto narrow = [](auto number) -> Bits {
    if (!std::in_range<Integer>(number)) return std::nullopt;
    return static_cast<std::make_unsigned_t<Integer>>(number);
  };
  if (const auto* real = std::get_if<double>(&value)) {
    if (*real != std::trunc(*real) || *real < -0x1p63 || *real >= 0x1p64) return std::nullopt;
    return *real < 0 ? narrow(static_cast<std::int64_t>(*real))
                     : narrow(static_cast<std::uint64_t>(*real));
  }
  if (const auto* number = std::get_if<std::int64_t>(&value)) return narrow(*number);
  if (const auto* number = std::get_if<std::uint64_t>(&value)) return narrow(*number);
  return std::get<bool>(value) ? 1 : 0;
}

Bits boolean(const Value& value) {
  const Bits bits = whole_number<std::uint8_t>(value);
  return bits && *bits <= 1 ? bits : std::nullopt;
}

double real(const Value& value) {
  return std::visit([](auto number) { return static_cast<double>(number); }, value);
}

Bits float16(const Value& value) {
  constexpr std::uint64_t kInfinity = 0x7C00;
  const double number = real(value);
  const std::uint64_t sign = std::signbit(number) ? 0x8000 : 0;
  if (std::isnan(number)) return 0x7E00;
  if (std::isinf(number)) return sign | kInfinity;
  // The significand's leading one adds the last step to the exponent, and so does rounding up.
  const int exponent = number == 0 ? -14 : std::max(std::ilogb(number), -14);
  const auto significand = std::nearbyint(std::ldexp(std::abs(number), 10 - exponent));
  const std::uint64_t bits =
      (static_cast<std::uint64_t>(exponent + 14) << 10) + static_cast<std::uint64_t>(significand);
  return bits < kInfinity ? Bits(sign | bits) : std::nullopt;
}

Bits float32(const Value& value) {
  constexpr double kRoundsToInfinity = 0x1.ffffffp127;
  const double number = real(value);
  if (std::isfinite(number) && std::abs(number) >= kRoundsToInfinity) return std::nullopt;
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

Bits float64(const Value& value) { return std::bit_cast<std::uint64_t>(real(value)); }

struct Conversion {
  std::string_view name;
  Bits (*convert)(const Value&);
};

/// In the order of ScalarType.
constexpr std::array<Conversion, 12> kConversions{{
    {"boolean", boolean},
    {"int8", whole_number<std::int8_t>},
    {"uint8", whole_number<std::uint8_t>},
    {"int16", whole_number<std::int16_t>},
    {"uint16", whole_number<std::uint16_t>},
    {"int32", whole_number<std::int32_t>},
    {"uint32", whole_number<std::uint32_t>},
    {"int64", whole_number<std::int64_t>},
    {"uint64", whole_number<std::uint64_t>},
    {"float16", float16},
    {"float32", float32},
    {"float64", float64},
}};

std::string text_of(const Value& value) {
  std::array<char, 32> text{};
  const auto print = [&](auto number) {
    return std::to_chars(text.data(), text.data() + text.size(), +number).ptr;
  };
  return {text.data(), std::visit(print, value)};
}

}  // namespace

Result<std::uint64_t> Scalar::to_bits(ScalarType type) const {
  return detail::guarded([&]() -> Result<std::uint64_t> {
    HALYARD_TRY(detail::check_known("the scalar type", type, ScalarType::float64));
    const Conversion& conversion = kConversions[static_cast<std::size_t>(type)];
    if (const Bits bits = conversion.convert(value_)) return *bits;
    return detail::fail(ErrorCode::invalid_argument,
                        {text_of(value_), " does not fit the type ", conversion.name});
  });
}

}  // namespace halyard
