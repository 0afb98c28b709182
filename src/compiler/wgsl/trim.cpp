#include "compiler/wgsl/trim.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <span>

namespace halyard::compiler::wgsl {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spv::Op;

using Instructions = std::set<const Instruction*>;

void find_source_text(const Module& module, Instructions& found) {
  for (const Op op : {Op::OpString, Op::OpSource, Op::OpSourceContinued, Op::OpLine}) {
    for (const Instruction& each : module.all(op)) found.insert(&each);
  }
}

/// naga declares all of these for any 16-bit type, and a device would have to have them all.
void find_idle_capabilities(const Module& module, Instructions& found) {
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
  for (const Instruction& each : module.all(Op::OpCapability)) {
    if (idle.contains(each.as<spv::Capability>(0))) found.insert(&each);
  }
}

void find_entry_point(const Module& module, const Instruction& entry, Instructions& found) {
  const Id function = entry.operands[1];
  const std::span<const Instruction> body = module.body(function);
  std::set<Id> ids;
  for (const Instruction& each : body) {
    found.insert(&each);
    ids.insert(each.result);
  }
  found.insert(&entry);
  found.insert(std::to_address(body.end()));  // Its OpFunctionEnd.
  for (const Op op : {Op::OpExecutionMode, Op::OpName, Op::OpDecorate}) {
    for (const Instruction& each : module.all(op)) {
      if (ids.contains(each.operands[0])) found.insert(&each);
    }
  }
}

/// An entry point that uses workgroup memory starts with four blocks of naga's own: a prelude, a
/// test for the first invocation, its stores of zeros, and a barrier. No other entry point stores
/// to workgroup memory, so the shader's own stores cannot be mistaken for these.
void find_zeroing(const Module& module, const Instruction& entry, Instructions& found) {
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
      found.insert(&each);
    } else if (block == 4 && has_stores && each.op == Op::OpControlBarrier) {
      found.insert(&each);
    }
  }
}

}  // namespace

spirv::Words trim(const Module& module, const TrimDesc& desc) {
  Instructions removed;
  find_source_text(module, removed);
  find_idle_capabilities(module, removed);
  for (const Instruction& entry : module.all(Op::OpEntryPoint)) {
    if (entry.text(2) == desc.entry_point) {
      find_entry_point(module, entry, removed);
    } else if (desc.workgroup_zeroing) {
      find_zeroing(module, entry, removed);
    }
  }

  const spirv::Words& words = module.binary().words;
  auto next = words.begin() + spirv::kHeaderWords;
  spirv::Words kept(words.begin(), next);
  for (const Instruction& each : module.instructions()) {
    const auto end = next + (*next >> spv::WordCountShift);
    if (!removed.contains(&each)) kept.insert(kept.end(), next, end);
    next = end;
  }
  return kept;
}

}  // namespace halyard::compiler::wgsl
