#include "compiler/wgsl/stray_writes.hpp"

#include <map>
#include <vector>

#include <spirv/unified1/GLSL.std.450.h>

namespace halyard::compiler::wgsl {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spirv::Words;
using spv::Op;

/// Atomic loads count too: a loop that compares and exchanges must see what the exchange does.
bool is_guarded(Op op) {
  return op == Op::OpStore || op == Op::OpAtomicFAddEXT ||
         (op >= Op::OpAtomicLoad && op <= Op::OpAtomicXor);
}

/// The UMin instructions that naga has put around the indices of a pointer.
std::vector<const Instruction*> clamps_of(const Module& module, Id pointer) {
  std::vector<const Instruction*> clamps;
  const Instruction* chain = &module.definition(pointer);
  while (chain->op == Op::OpAccessChain) {
    for (const Id id : chain->operands.subspan(1)) {
      const Instruction& index = module.definition(id);
      if (index.op == Op::OpExtInst && index.operands[1] == GLSLstd450UMin)
        clamps.push_back(&index);
    }
    chain = &module.definition(chain->operands[0]);
  }
  return clamps;
}

/// Splits the block that has the label `block`, and returns the label of its second half.
Id guard(spirv::Editor& editor, const Instruction& write,
         const std::vector<const Instruction*>& clamps, Id block) {
  const Id truth = editor.bool_type();
  editor.replace(write);
  Id in_bounds = 0;
  for (const Instruction* clamp : clamps) {
    const Id kept = editor.emit(Op::OpIEqual, truth, {clamp->result, clamp->operands[2]});
    in_bounds = in_bounds == 0 ? kept : editor.emit(Op::OpLogicalAnd, truth, {in_bounds, kept});
  }
  const Id inside = editor.new_id();
  const Id after = editor.new_id();
  editor.emit(Op::OpSelectionMerge, {after, 0});
  editor.emit(Op::OpBranchConditional, {in_bounds, inside, after});
  editor.emit(Op::OpLabel, {inside});
  const Words operands(write.operands.begin(), write.operands.end());
  Id result = 0;
  if (write.result == 0) {
    editor.emit(write.op, operands);
  } else {
    result = editor.emit(write.op, write.type, operands);
  }
  editor.emit(Op::OpBranch, {after});
  editor.emit(Op::OpLabel, {after});
  if (result != 0) {
    editor.emit(Op::OpPhi, write.type, {result, inside, editor.zero(write.type), block});
    editor.conclude();
  }
  return after;
}

}  // namespace

bool drop_stray_writes(spirv::Editor& editor) {
  const Module& module = editor.module();
  std::map<Id, Id> last_halves;  // By the label of a block that has been split.
  Id block = 0;
  for (const Instruction& each : module.instructions()) {
    if (each.op == Op::OpLabel) block = each.result;
    if (!is_guarded(each.op)) continue;
    const auto clamps = clamps_of(module, each.operands[0]);
    if (clamps.empty()) continue;
    Id& last = last_halves.try_emplace(block, block).first->second;
    last = guard(editor, each, clamps, last);
  }
  if (last_halves.empty()) return false;

  for (const Instruction& phi : module.all(Op::OpPhi)) {
    Words operands(phi.operands.begin(), phi.operands.end());
    for (Id& id : operands) {
      if (const auto split = last_halves.find(id); split != last_halves.end()) id = split->second;
    }
    editor.replace(phi);
    editor.emit(Op::OpPhi, phi.type, operands);
    editor.conclude();
  }
  return true;
}

}  // namespace halyard::compiler::wgsl
