#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "halyard/entry_point.hpp"

namespace halyard::bundle {

/// How many values a step takes from the stack. It always puts one back.
constexpr std::size_t operand_count(SizeOp op) {
  if (op == SizeOp::number || op == SizeOp::constant) return 0;
  return op == SizeOp::select ? 3 : 2;
}

struct ConstantValue {
  std::uint32_t id = 0;
  std::uint32_t bits = 0;
};

/// Empty where SPIR-V leaves the result undefined, as for a division by zero. `size` must be well
/// formed, and `constants` must have all that it names.
std::optional<std::uint32_t> evaluate(const Size& size, std::span<const ConstantValue> constants);

}  // namespace halyard::bundle
