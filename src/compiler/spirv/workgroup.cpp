#include "compiler/spirv/workgroup.hpp"

#include <map>
#include <optional>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using GroupSize = std::array<SizeTerm, 3>;

Result<GroupSize> from_constants(const Sizes& sizes, std::span<const Id> constants) {
  GroupSize size;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const auto term = axis < constants.size() ? sizes.term(constants[axis]) : std::nullopt;
    if (!term) {
      return failure(
          ErrorCode::unsupported,
          "the group size in {} is an expression; it must be a number, or a number times "
          "one specialisation constant",
          "xyz"[axis]);
    }
    size[axis] = *term;
  }
  return size;
}

/// Bytes, by the constant that multiplies them.
using Sum = std::map<std::optional<std::uint32_t>, std::uint64_t>;

/// Adds the bytes of `count` values of a type.
void add_bytes(const Module& module, const Sizes& sizes, const Instruction& type, SizeTerm count,
               Sum& sum) {
  if (type.op == spv::Op::OpTypeStruct) {
    for (const Id member : type.operands) {
      add_bytes(module, sizes, module.definition(member), count, sum);
    }
  } else if (const std::uint32_t size = scalar_size(type); size != 0) {
    std::uint64_t& bytes = sum[count.constant_id];
    bytes = saturating_add(bytes, saturating_multiply(count.scale, size));
  } else if (type.op == spv::Op::OpTypeArray || part_count(type, sizes) != 0) {
    const SizeTerm length = type.op == spv::Op::OpTypeArray
                                ? sizes.term(type.operands[1]).value_or(SizeTerm{})
                                : SizeTerm{part_count(type, sizes)};
    count.scale = saturating_multiply(count.scale, length.scale);
    // A term has room for one constant. Any other is at least 1, as no array is empty.
    if (!count.constant_id) count.constant_id = length.constant_id;
    add_bytes(module, sizes, module.definition(type.operands[0]), count, sum);
  }
}

}  // namespace

Result<GroupSize> reflect_group_size(const Module& module, const Sizes& sizes, const Usage& usage) {
  // The built-in overrides the execution modes of every entry point in the module.
  for (const Instruction& instruction : module.instructions()) {
    if (module.value({instruction.result}, spv::Decoration::BuiltIn) !=
        std::to_underlying(spv::BuiltIn::WorkgroupSize)) {
      continue;
    }
    const bool lists_axes = instruction.op == spv::Op::OpConstantComposite ||
                            instruction.op == spv::Op::OpSpecConstantComposite;
    return from_constants(sizes, lists_axes ? instruction.operands : std::span<const Id>());
  }
  for (const Instruction& mode : module.instructions()) {
    if (mode.op != spv::Op::OpExecutionMode && mode.op != spv::Op::OpExecutionModeId) continue;
    if (mode.operands[0] != usage.entry_point->operands[1]) continue;
    const auto values = mode.operands.subspan(2);
    switch (mode.as<spv::ExecutionMode>(1)) {
      case spv::ExecutionMode::LocalSize: return GroupSize{{{values[0]}, {values[1]}, {values[2]}}};
      case spv::ExecutionMode::LocalSizeId: return from_constants(sizes, values);
      default: break;
    }
  }
  return failure(ErrorCode::invalid_shader, "it has no group size");
}

std::vector<SizeTerm> reflect_workgroup_memory(const Module& module, const Sizes& sizes,
                                               const Usage& usage) {
  Sum sum;
  for (const Variable& variable : usage.variables) {
    if (variable.storage() != spv::StorageClass::Workgroup || !variable.is_used) continue;
    const Instruction& type = module.pointee(*variable.declaration);
    add_bytes(module, sizes, type, {}, sum);
    // Where there are workgroup blocks, all variables are blocks, and all share one memory.
    if (module.has({type.result}, spv::Decoration::Block)) break;
  }
  std::vector<SizeTerm> terms;
  terms.reserve(sum.size());
  for (const auto& [constant_id, bytes] : sum) terms.push_back({bytes, constant_id});
  return terms;
}

}  // namespace halyard::compiler::spirv
