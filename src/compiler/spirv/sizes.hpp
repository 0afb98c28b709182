#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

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

/// The bits of an OpConstant or OpSpecConstant, zero-extended.
std::uint64_t literal_bits(const Module& module, const Instruction& constant);

/// A module's integer constants and constant expressions, read as array lengths and group sizes.
class Sizes {
 public:
  explicit Sizes(const Module& module);

  /// Empty unless the value is a number, or a number times one specialisation constant.
  std::optional<SizeTerm> term(Id constant) const;
  /// Empty unless the value is the same under every specialisation.
  std::optional<std::uint64_t> fixed(Id constant) const;

 private:
  std::optional<SizeTerm> evaluate(const Module& module, const Instruction& constant) const;
  std::optional<SizeTerm> evaluate_operation(const Module& module,
                                             const Instruction& operation) const;

  std::unordered_map<Id, SizeTerm> terms_;
};

}  // namespace halyard::compiler::spirv
