#include "compiler/spirv/sizes.hpp"

#include <algorithm>

#include "bundle/size.hpp"

namespace halyard::compiler::spirv {
namespace {

/// Constants that each use the last one twice would double in length every time.
constexpr std::size_t kMaxSteps = 4096;
/// In all of a module's constants, where a number counts as one.
constexpr std::size_t kMaxAllSteps = 1 << 22;
constexpr std::uint32_t kMaxComponents = 16;

/// Folds what depends on no constant.
Size make(SizeOp op, std::initializer_list<Size> operands) {
  Size result;
  for (const Size& operand : operands) {
    if (operand.steps.empty()) result.steps.push_back({SizeOp::number, operand.fixed});
    result.steps.insert(result.steps.end(), operand.steps.begin(), operand.steps.end());
  }
  result.steps.push_back({op});
  if (std::ranges::count(result.steps, SizeOp::constant, &SizeStep::op) != 0) return result;
  const auto value = bundle::evaluate(result, {});
  return value ? Size{*value} : result;
}

Size negation(const Size& truth) { return make(SizeOp::equal, {truth, {0}}); }

std::optional<Size> binary(spv::Op op, const Size& a, const Size& b) {
  using enum spv::Op;
  switch (op) {
    // Adding zero is how a module converts between signed and unsigned.
    case OpIAdd: return b == Size{0} ? a : make(SizeOp::add, {a, b});
    case OpISub: return make(SizeOp::subtract, {a, b});
    case OpIMul: return make(SizeOp::multiply, {a, b});
    case OpUDiv: return make(SizeOp::divide, {a, b});
    case OpSDiv: return make(SizeOp::signed_divide, {a, b});
    case OpUMod: return make(SizeOp::remainder, {a, b});
    case OpSRem: return make(SizeOp::signed_remainder, {a, b});
    case OpSMod: return make(SizeOp::signed_modulo, {a, b});
    case OpShiftLeftLogical: return make(SizeOp::shift_left, {a, b});
    case OpShiftRightLogical: return make(SizeOp::shift_right, {a, b});
    case OpShiftRightArithmetic: return make(SizeOp::signed_shift_right, {a, b});
    case OpBitwiseAnd:
    case OpLogicalAnd: return make(SizeOp::bit_and, {a, b});
    case OpBitwiseOr:
    case OpLogicalOr: return make(SizeOp::bit_or, {a, b});
    case OpBitwiseXor: return make(SizeOp::bit_xor, {a, b});
    case OpIEqual:
    case OpLogicalEqual: return make(SizeOp::equal, {a, b});
    case OpINotEqual:
    case OpLogicalNotEqual: return negation(make(SizeOp::equal, {a, b}));
    case OpULessThan: return make(SizeOp::less, {a, b});
    case OpSLessThan: return make(SizeOp::signed_less, {a, b});
    case OpUGreaterThan: return make(SizeOp::less, {b, a});
    case OpSGreaterThan: return make(SizeOp::signed_less, {b, a});
    case OpULessThanEqual: return negation(make(SizeOp::less, {b, a}));
    case OpSLessThanEqual: return negation(make(SizeOp::signed_less, {b, a}));
    case OpUGreaterThanEqual: return negation(make(SizeOp::less, {a, b}));
    case OpSGreaterThanEqual: return negation(make(SizeOp::signed_less, {a, b}));
    default: return std::nullopt;
  }
}

std::optional<Size> scalar_operation(spv::Op op, std::span<const Size> operands) {
  if (operands.size() == 2) return binary(op, operands[0], operands[1]);
  if (operands.size() == 3 && op == spv::Op::OpSelect) {
    return make(SizeOp::select, {operands[0], operands[1], operands[2]});
  }
  if (operands.size() != 1) return std::nullopt;
  switch (op) {
    case spv::Op::OpSNegate: return make(SizeOp::subtract, {{0}, operands[0]});
    case spv::Op::OpNot: return make(SizeOp::bit_xor, {operands[0], {UINT32_MAX}});
    case spv::Op::OpLogicalNot: return negation(operands[0]);
    default: return std::nullopt;
  }
}

/// How many 32-bit integers or truth values a scalar or vector has; zero for any other type.
std::uint32_t component_count(const Module& module, Id id) {
  const Instruction& type = module.definition(id);
  if (type.op == spv::Op::OpTypeVector) {
    return type.operands[1] * component_count(module, type.operands[0]);
  }
  const bool is_word = type.op == spv::Op::OpTypeInt && type.operands[0] == 32;
  return is_word || type.op == spv::Op::OpTypeBool ? 1 : 0;
}

bool lists_parts(const Instruction& constant) {
  return constant.op == spv::Op::OpConstantComposite ||
         constant.op == spv::Op::OpSpecConstantComposite;
}

}  // namespace

std::uint64_t literal_bits(const Module& module, const Instruction& constant) {
  if (constant.op == spv::Op::OpConstantNull) return 0;
  const std::uint32_t width = module.definition(constant.type).operands[0];
  const std::uint64_t low = constant.operands[0];
  if (width > 32) return std::uint64_t{constant.operands[1]} << 32 | low;
  return low & ((std::uint64_t{1} << width) - 1);
}

Size divided_up(const Size& size, std::uint32_t divisor) {
  if (divisor == 1) return size;
  return make(SizeOp::divide, {make(SizeOp::add, {size, {divisor - 1}}), {divisor}});
}

// Constants are defined before their uses, so one pass in order reads them all.
Sizes::Sizes(const Module& module) : module_(module) {
  std::size_t all_steps = 0;
  for (const Instruction& instruction : module.instructions()) {
    if (instruction.op == spv::Op::OpFunction || all_steps > kMaxAllSteps) break;
    const std::uint32_t count = instruction.type ? component_count(module, instruction.type) : 0;
    if (count == 0 || count > kMaxComponents) continue;
    Parts parts = read(instruction);
    for (const Size& size : parts) all_steps += size.steps.size() + 1;
    const auto is_short = [](const Size& size) { return size.steps.size() <= kMaxSteps; };
    if (parts.size() == count && std::ranges::all_of(parts, is_short)) {
      parts_[instruction.result] = std::move(parts);
    }
  }
}

std::optional<Size> Sizes::of(Id constant) const {
  const Parts parts = parts_of(constant);
  return parts.size() == 1 ? std::optional(parts.front()) : std::nullopt;
}

std::optional<std::uint64_t> Sizes::fixed(Id constant) const {
  const Instruction& definition = module_.definition(constant);
  if (definition.op == spv::Op::OpConstant) return literal_bits(module_, definition);
  const auto size = of(constant);
  if (!size || !size->steps.empty() || size->fixed == 0 || size->fixed > INT32_MAX) {
    return std::nullopt;
  }
  return size->fixed;
}

Sizes::Parts Sizes::parts_of(Id constant) const {
  const auto found = parts_.find(constant);
  return found == parts_.end() ? Parts() : found->second;
}

Sizes::Parts Sizes::read(const Instruction& constant) const {
  using enum spv::Op;
  switch (constant.op) {
    case OpConstantNull: return Parts(component_count(module_, constant.type), Size{0});
    case OpConstant:
    case OpConstantTrue:
    case OpConstantFalse:
    case OpSpecConstant:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse: return {leaf(constant)};
    case OpSpecConstantOp: return read_operation(constant);
    default: break;
  }
  Parts parts;
  if (!lists_parts(constant)) return parts;
  for (const Id part : constant.ids) {
    if (const auto size = of(part)) parts.push_back(*size);
  }
  return parts;
}

Sizes::Parts Sizes::read_operation(const Instruction& operation) const {
  const auto op = operation.as<spv::Op>(0);
  const auto operands = operation.operands.subspan(1);
  if (op == spv::Op::OpCompositeExtract) return extract(operands[0], operands.subspan(1));
  if (op == spv::Op::OpSConvert || op == spv::Op::OpUConvert) {
    return convert(module_.definition(operands[0]), op == spv::Op::OpSConvert);
  }
  Parts result;
  if (op == spv::Op::OpVectorShuffle) {
    Parts both = parts_of(operands[0]);
    const Parts second = parts_of(operands[1]);
    if (both.empty()) return {};
    both.insert(both.end(), second.begin(), second.end());
    for (const std::uint32_t index : operands.subspan(2)) {
      if (index < both.size()) result.push_back(both[index]);
    }
    return result;
  }
  for (std::uint32_t i = 0; i < component_count(module_, operation.type); ++i) {
    Parts scalars;
    for (const Id operand : operation.ids) {
      const Parts parts = parts_of(operand);
      if (parts.empty()) return {};
      // One condition may select between whole vectors.
      scalars.push_back(parts[i % parts.size()]);
    }
    if (const auto size = scalar_operation(op, scalars)) result.push_back(*size);
  }
  return result;
}

Sizes::Parts Sizes::extract(Id composite, std::span<const std::uint32_t> indices) const {
  if (indices.empty()) return parts_of(composite);
  const Instruction& whole = module_.definition(composite);
  if (lists_parts(whole) && indices[0] < whole.ids.size()) {
    return extract(whole.ids[indices[0]], indices.subspan(1));
  }
  const Parts parts = parts_of(composite);
  return indices[0] < parts.size() ? Parts{parts[indices[0]]} : Parts();
}

/// A constant of another width, as 32 bits.
Sizes::Parts Sizes::convert(const Instruction& constant, bool is_signed) const {
  if (constant.op != spv::Op::OpSpecConstant && constant.op != spv::Op::OpConstant) return {};
  const std::uint32_t width = module_.definition(constant.type).operands[0];
  if (!is_signed || width >= 32) return {leaf(constant)};
  const Size spare{32 - width};
  return {
      make(SizeOp::signed_shift_right, {make(SizeOp::shift_left, {leaf(constant), spare}), spare})};
}

Size Sizes::leaf(const Instruction& constant) const {
  if (const auto id = module_.value({constant.result}, spv::Decoration::SpecId)) {
    return {1, {{SizeOp::constant, *id}}};
  }
  if (!constant.operands.empty()) {
    return {static_cast<std::uint32_t>(literal_bits(module_, constant))};
  }
  const bool holds =
      constant.op == spv::Op::OpConstantTrue || constant.op == spv::Op::OpSpecConstantTrue;
  return {holds ? 1U : 0U};
}

}  // namespace halyard::compiler::spirv
