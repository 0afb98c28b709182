#include "bundle/size.hpp"

#include <algorithm>
#include <vector>

namespace halyard::bundle {
namespace {

using Value = std::optional<std::uint32_t>;

Value divide_signed(SizeOp op, std::int32_t a, std::int32_t b) {
  if (b == 0 || (a == INT32_MIN && b == -1)) return std::nullopt;
  if (op == SizeOp::signed_divide) return a / b;
  const std::int32_t rest = a % b;
  return op == SizeOp::signed_modulo && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Value combine(SizeOp op, std::uint32_t a, std::uint32_t b) {
  const auto signed_a = static_cast<std::int32_t>(a);
  const auto signed_b = static_cast<std::int32_t>(b);
  switch (op) {
    case SizeOp::add: return a + b;
    case SizeOp::subtract: return a - b;
    case SizeOp::multiply: return a * b;
    case SizeOp::divide: return b != 0 ? Value(a / b) : std::nullopt;
    case SizeOp::remainder: return b != 0 ? Value(a % b) : std::nullopt;
    case SizeOp::signed_divide:
    case SizeOp::signed_remainder:
    case SizeOp::signed_modulo: return divide_signed(op, signed_a, signed_b);
    case SizeOp::shift_left: return b < 32 ? Value(a << b) : std::nullopt;
    case SizeOp::shift_right: return b < 32 ? Value(a >> b) : std::nullopt;
    case SizeOp::signed_shift_right: return b < 32 ? Value(signed_a >> b) : std::nullopt;
    case SizeOp::bit_and: return a & b;
    case SizeOp::bit_or: return a | b;
    case SizeOp::bit_xor: return a ^ b;
    case SizeOp::equal: return a == b;
    case SizeOp::less: return a < b;
    case SizeOp::signed_less: return signed_a < signed_b;
    default: return std::nullopt;
  }
}

Value result_of(const SizeStep& step, std::span<const Value> operands,
                std::span<const ConstantValue> constants) {
  if (step.op == SizeOp::number) return step.value;
  if (step.op == SizeOp::constant) {
    return std::ranges::find(constants, step.value, &ConstantValue::id)->bits;
  }
  const Value a = operands[0];
  const Value b = operands[1];
  if (!a) return std::nullopt;
  // What is not selected may be undefined, as in `k > 0 ? n / k : 1`.
  if (step.op == SizeOp::select) return *a != 0 ? b : operands[2];
  return b ? combine(step.op, *a, *b) : std::nullopt;
}

}  // namespace

std::optional<std::uint32_t> evaluate(const Size& size, std::span<const ConstantValue> constants) {
  if (size.steps.empty()) return size.fixed;
  std::vector<Value> stack(size.steps.size());
  std::size_t depth = 0;
  for (const SizeStep& step : size.steps) {
    depth -= operand_count(step.op);
    stack[depth] = result_of(step, std::span(stack).subspan(depth), constants);
    ++depth;
  }
  return stack.front();
}

}  // namespace halyard::bundle
