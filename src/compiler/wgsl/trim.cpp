#include "compiler/wgsl/trim.hpp"

#include <algorithm>
#include <set>

namespace halyard::compiler::wgsl {

using spirv::Editor;
using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spv::Op;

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

void remove_idle_samplers(Editor& editor) {
  const Module& module = editor.module();
  std::set<Id> used;
  for (const Instruction& each : module.instructions()) {
    if (each.op == Op::OpSampledImage || each.op == Op::OpFunctionCall)
      used.insert(each.ids.begin(), each.ids.end());
  }
  for (const Instruction& load : module.all(Op::OpLoad)) {
    if (module.definition(load.type).op != Op::OpTypeSampler || used.contains(load.result))
      continue;
    editor.replace(load);
    editor.emit(Op::OpUndef, load.type, {});
    editor.conclude();
  }
}

}  // namespace halyard::compiler::wgsl
