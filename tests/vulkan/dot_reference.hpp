#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

/// SPIR-V's integer dot products, worked out on the host.
namespace halyard::test {

/// The bits of each value; those beyond the width in use are ignored.
struct DotOperands {
  std::array<std::uint64_t, 4> a{};
  std::array<std::uint64_t, 4> b{};
  std::uint64_t accumulator = 0;
};

struct DotResult {
  /// Zero-extended. Empty where the specification leaves the result undefined.
  std::optional<std::uint64_t> bits{};
  bool saturated = false;
};

/// The plain dot product of `count` components, and the one that accumulates.
template <class Sum, class A, class B>
std::array<DotResult, 2> dot_and_accumulation(const DotOperands& operands, std::size_t count) {
  using Bits = std::make_unsigned_t<Sum>;
  // The terms may be added in any order, so each sign's must fit by themselves.
  Sum gains = 0;
  Sum losses = 0;
  std::uint64_t wrapped = 0;
  bool overflows = false;
  for (std::size_t i = 0; i < count; ++i) {
    Sum product = 0;
    overflows |= __builtin_mul_overflow(static_cast<A>(operands.a[i]),
                                        static_cast<B>(operands.b[i]), &product);
    Sum& side = product > 0 ? gains : losses;
    overflows |= __builtin_add_overflow(side, product, &side);
    wrapped += static_cast<Bits>(product);
  }
  const DotResult plain{static_cast<Bits>(wrapped)};
  if (overflows) return {plain, {}};

  const auto accumulator = static_cast<Sum>(operands.accumulator);
  Sum total = 0;
  const bool saturated = __builtin_add_overflow(gains + losses, accumulator, &total);
  if (saturated) {
    total = accumulator > 0 ? std::numeric_limits<Sum>::max() : std::numeric_limits<Sum>::min();
  }
  return {plain, {static_cast<Bits>(total), saturated}};
}

/// Signed, unsigned and mixed, and then the same with saturating accumulation.
template <class Component, std::size_t kCount, class Sum>
std::array<DotResult, 6> six_dots(const DotOperands& operands) {
  using Unsigned = std::make_unsigned_t<Component>;
  const auto s = dot_and_accumulation<Sum, Component, Component>(operands, kCount);
  const auto u =
      dot_and_accumulation<std::make_unsigned_t<Sum>, Unsigned, Unsigned>(operands, kCount);
  const auto su = dot_and_accumulation<Sum, Component, Unsigned>(operands, kCount);
  return {s[0], u[0], su[0], s[1], u[1], su[1]};
}

}  // namespace halyard::test
