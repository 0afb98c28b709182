#include "compiler/spirv/sizes.hpp"

namespace halyard::compiler::spirv {
namespace {

constexpr SizeTerm kZero{.scale = 0};

std::optional<SizeTerm> combine(spv::Op op, const SizeTerm& a, const SizeTerm& b) {
  const bool both_fixed = !a.constant_id && !b.constant_id;
  switch (op) {
    case spv::Op::OpIMul:
      if (a.constant_id && b.constant_id) break;
      return SizeTerm{saturating_multiply(a.scale, b.scale),
                      a.constant_id ? a.constant_id : b.constant_id};
    case spv::Op::OpIAdd:
      // Adding zero is how a module converts between signed and unsigned.
      if (a == kZero || b == kZero) return a == kZero ? b : a;
      if (a.constant_id != b.constant_id) break;
      return SizeTerm{saturating_add(a.scale, b.scale), a.constant_id};
    case spv::Op::OpISub:
      if (!both_fixed || a.scale < b.scale) break;
      return SizeTerm{a.scale - b.scale};
    case spv::Op::OpUDiv:
    case spv::Op::OpSDiv:
      if (b.constant_id || b.scale == 0 || (a.constant_id && a.scale % b.scale != 0)) break;
      return SizeTerm{a.scale / b.scale, a.constant_id};
    case spv::Op::OpShiftLeftLogical:
      if (b.constant_id || b.scale >= 64) break;
      return SizeTerm{saturating_multiply(a.scale, std::uint64_t{1} << b.scale), a.constant_id};
    default: break;
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t literal_bits(const Module& module, const Instruction& constant) {
  const std::uint32_t width = module.definition(constant.type).operands[0];
  const std::uint64_t low = constant.operands[0];
  if (width > 32) return std::uint64_t{constant.operands[1]} << 32 | low;
  return low & ((std::uint64_t{1} << width) - 1);
}

// Constants are defined before their uses, so one pass in order evaluates them all.
Sizes::Sizes(const Module& module) {
  for (const Instruction& instruction : module.instructions()) {
    if (instruction.op == spv::Op::OpFunction) break;
    if (instruction.type == 0) continue;
    const Instruction& type = module.definition(instruction.type);
    if (type.op != spv::Op::OpTypeInt) continue;
    // What is negative, or has wrapped, is no size.
    const std::uint32_t value_bits = type.operands[0] - type.operands[1];
    const auto value = evaluate(module, instruction);
    if (value && (value_bits >= 64 || value->scale >> value_bits == 0)) {
      terms_[instruction.result] = *value;
    }
  }
}

std::optional<SizeTerm> Sizes::term(Id constant) const {
  const auto found = terms_.find(constant);
  return found == terms_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint64_t> Sizes::fixed(Id constant) const {
  const auto value = term(constant);
  return value && !value->constant_id ? std::optional(value->scale) : std::nullopt;
}

std::optional<SizeTerm> Sizes::evaluate(const Module& module, const Instruction& constant) const {
  switch (constant.op) {
    case spv::Op::OpConstantNull: return kZero;
    case spv::Op::OpConstant:
    case spv::Op::OpSpecConstant:
      if (const auto id = module.value({constant.result}, spv::Decoration::SpecId)) {
        return SizeTerm{.constant_id = id};
      }
      return SizeTerm{.scale = literal_bits(module, constant)};
    case spv::Op::OpSpecConstantOp: return evaluate_operation(module, constant);
    default: return std::nullopt;
  }
}

std::optional<SizeTerm> Sizes::evaluate_operation(const Module& module,
                                                  const Instruction& operation) const {
  if (operation.operands.size() != 3) return std::nullopt;
  const auto op = operation.as<spv::Op>(0);
  if (op == spv::Op::OpCompositeExtract) {
    const Instruction& composite = module.definition(operation.operands[1]);
    const std::uint32_t index = operation.operands[2];
    const bool lists_parts = composite.op == spv::Op::OpConstantComposite ||
                             composite.op == spv::Op::OpSpecConstantComposite;
    return lists_parts && index < composite.ids.size() ? term(composite.ids[index]) : std::nullopt;
  }
  const auto a = term(operation.operands[1]);
  const auto b = term(operation.operands[2]);
  return a && b ? combine(op, *a, *b) : std::nullopt;
}

}  // namespace halyard::compiler::spirv
