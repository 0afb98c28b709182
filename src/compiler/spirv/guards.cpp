#include "compiler/spirv/guards.hpp"

#include <algorithm>
#include <utility>

namespace halyard::compiler::spirv {

bool is_store_or_atomic(spv::Op op) {
  using enum spv::Op;
  return op == OpStore || op == OpCopyMemory || op == OpAtomicFAddEXT || op == OpAtomicFMinEXT ||
         op == OpAtomicFMaxEXT || (op >= OpAtomicLoad && op <= OpAtomicXor);
}

void Guards::emit(const Instruction& instruction, Id condition, Id block) {
  using enum spv::Op;
  const Id inside = editor_.new_id();
  const Id after = editor_.new_id();
  const Id before = std::exchange(last_halves_.try_emplace(block, block).first->second, after);
  editor_.emit(OpSelectionMerge, {after, 0});
  editor_.emit(OpBranchConditional, {condition, inside, after});
  editor_.emit(OpLabel, {inside});
  const Words operands(instruction.operands.begin(), instruction.operands.end());
  Id result = 0;
  if (instruction.result == 0) {
    editor_.emit(instruction.op, operands);
  } else {
    result = editor_.emit(instruction.op, instruction.type, operands);
  }
  editor_.emit(OpBranch, {after});
  editor_.emit(OpLabel, {after});
  if (result == 0) return;
  editor_.emit(OpPhi, instruction.type, {result, inside, editor_.zero(instruction.type), before});
  editor_.conclude();
}

void Guards::finish() {
  using enum spv::Op;
  for (const Instruction& phi : editor_.module().all(OpPhi)) {
    Words operands(phi.operands.begin(), phi.operands.end());
    for (Id& id : operands) {
      if (const auto split = last_halves_.find(id); split != last_halves_.end()) id = split->second;
    }
    if (std::ranges::equal(operands, phi.operands)) continue;
    editor_.replace(phi);
    editor_.emit(OpPhi, phi.type, operands);
    editor_.conclude();
  }
}

}  // namespace halyard::compiler::spirv
