#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/spirv/module.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::compiler::spirv {

/// Arithmetic on byte counts stops at the largest value, which is over every limit.
constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}
constexpr std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

/// The bits of an OpConstant, OpConstantNull or OpSpecConstant, zero-extended.
std::uint64_t literal_bits(const Module& module, const Instruction& constant);

/// The quotient, rounded up.
Size divided_up(const Size& size, std::uint32_t divisor);

/// A module's integer constants and constant expressions, read as array lengths and group sizes.
class Sizes {
 public:
  /// `module` must outlive it.
  explicit Sizes(const Module& module);

  /// Empty for what a Size cannot express, such as arithmetic in other than 32 bits.
  std::optional<Size> of(Id constant) const;
  /// Empty unless the value is a length, and the same under every specialisation.
  std::optional<std::uint64_t> fixed(Id constant) const;

 private:
  /// One for a scalar, and one for each component of a vector. None if any is not known.
  using Parts = std::vector<Size>;

  Parts parts_of(Id constant) const;
  Parts read(const Instruction& constant) const;
  Parts read_operation(const Instruction& operation) const;
  Parts extract(Id composite, std::span<const std::uint32_t> indices) const;
  Parts convert(const Instruction& constant, bool is_signed) const;
  Size leaf(const Instruction& constant) const;

  const Module& module_;
  std::unordered_map<Id, Parts> parts_;
};

}  // namespace halyard::compiler::spirv
