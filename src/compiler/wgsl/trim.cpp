#include "compiler/wgsl/trim.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <span>

namespace halyard::compiler::wgsl {

using spirv::Editor;
using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spv::Op;

void remove_source_text(Editor& editor) {
  const Module& module = editor.module();
  for (const Op op : {Op::OpString, Op::OpSource, Op::OpSourceContinued, Op::OpLine}) {
    for (const Instruction& each : module.all(op)) editor.remove(each);
  }
}

void remove_idle_capabilities(Editor& editor) {
  const Module& module = editor.module();
  std::set<spv::Capability> idle{spv::Capability::StorageBuffer16BitAccess,
                                 spv::Capability::UniformAndStorageBuffer16BitAccess,
                                 spv::Capability::StorageInputOutput16};
  std::set<Id> narrow;  // The 16-bit types, and those that hold one.
  for (const Instruction& type : module.instructions()) {
    const bool holds_narrow =
        std::ranges::any_of(type.ids, [&](Id id) { return narrow.contains(id); });
    switch (type.op) {
      case Op::OpTypeInt:
      case Op::OpTypeFloat:
        if (type.operands[0] == 16) narrow.insert(type.result);
        break;
      case Op::OpTypeVector:
      case Op::OpTypeMatrix:
      case Op::OpTypeArray:
      case Op::OpTypeRuntimeArray:
      case Op::OpTypeStruct:
        if (holds_narrow) narrow.insert(type.result);
        break;
      case Op::OpTypePointer: {
        if (!holds_narrow) break;
        const auto storage = type.as<spv::StorageClass>(0);
        if (storage == spv::StorageClass::StorageBuffer) {
          idle.erase(spv::Capability::StorageBuffer16BitAccess);
        } else if (storage == spv::StorageClass::Uniform) {
          idle.erase(spv::Capability::UniformAndStorageBuffer16BitAccess);
        } else if (storage == spv::StorageClass::Input || storage == spv::StorageClass::Output) {
          idle.erase(spv::Capability::StorageInputOutput16);
        }
        break;
      }
      default: break;
    }
  }
  for (const spv::Capability capability : idle) editor.remove(capability);
}

void remove_entry_point(Editor& editor, const Instruction& entry) {
  const Id function = entry.operands[1];
  editor.remove(entry);
  for (const Instruction& mode : editor.module().all(Op::OpExecutionMode)) {
    if (mode.operands[0] == function) editor.remove(mode);
  }
  const std::span<const Instruction> body = editor.module().body(function);
  for (const Instruction& each : body) editor.remove(each);
  editor.remove(*std::to_address(body.end()));  // Its OpFunctionEnd.
}

// An entry point that uses workgroup memory starts with four blocks of naga's own: a prelude, a
// test for the first invocation, its stores of zeros, and a barrier. No other entry point stores
// to workgroup memory, so the shader's own stores cannot be mistaken for these.
void remove_zeroing(Editor& editor, const Instruction& entry) {
  const Module& module = editor.module();
  const auto is_zeroing = [&](const Instruction& each) {
    if (each.op != Op::OpStore) return false;
    const Instruction& target = module.definition(each.operands[0]);
    return target.op == Op::OpVariable &&
           target.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup &&
           module.definition(each.operands[1]).op == Op::OpConstantNull;
  };
  int block = 0;
  bool has_stores = false;
  for (const Instruction& each : module.body(entry.operands[1])) {
    if (each.op == Op::OpLabel) ++block;
    if (block == 3 && is_zeroing(each)) {
      has_stores = true;
      editor.remove(each);
    } else if (block == 4 && has_stores && each.op == Op::OpControlBarrier) {
      editor.remove(each);
    }
  }
}

}  // namespace halyard::compiler::wgsl
