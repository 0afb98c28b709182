#include "compiler/spirv/workgroup.hpp"

#include <optional>
#include <utility>

#include "compiler/failure.hpp"

namespace halyard::compiler::spirv {
namespace {

using GroupSize = std::array<Size, 3>;

Result<GroupSize> from_constants(const Sizes& sizes, std::span<const Id> constants) {
  GroupSize size;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const auto term = axis < constants.size() ? sizes.of(constants[axis]) : std::nullopt;
    if (!term) {
      return failure(ErrorCode::unsupported,
                     "the group size in {} is an expression other than 32-bit integer arithmetic",
                     "xyz"[axis]);
    }
    size[axis] = *term;
  }
  return size;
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

}  // namespace halyard::compiler::spirv
