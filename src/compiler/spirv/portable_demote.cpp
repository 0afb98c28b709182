#include "compiler/spirv/portable_demote.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "compiler/spirv/guards.hpp"
#include "compiler/spirv/usage.hpp"

namespace halyard::compiler::spirv {
namespace {

using enum spv::Op;

bool has_side_effect(const Module& module, const Instruction& instruction) {
  if (instruction.op == OpImageWrite) return true;
  if (!is_store_or_atomic(instruction.op)) return false;
  using enum spv::StorageClass;
  const auto storage = module.type_of(instruction.operands[0]).as<spv::StorageClass>(0);
  return storage == StorageBuffer || storage == PhysicalStorageBuffer || storage == Uniform ||
         storage == Image;
}

bool can_use_flag(const Module& module) {
  bool block_writes = false;
  for (const Instruction& each : module.instructions()) {
    block_writes = each.op != OpLabel && (block_writes || has_side_effect(module, each));
    if (each.op == OpIsHelperInvocationEXT || (each.op == OpLoopMerge && block_writes))
      return false;
  }
  return true;
}

}  // namespace

bool is_demotion(const Module&, const Instruction& instruction) {
  return instruction.op == OpDemoteToHelperInvocation;
}

bool make_demotion_portable(Editor& editor) {
  const Module& module = editor.module();
  if (!module.declares(spv::Capability::DemoteToHelperInvocation) || !can_use_flag(module))
    return false;

  const Id truth = editor.bool_type();
  const Id alive = editor.add_declaration(
      OpVariable, editor.pointer_type(truth, spv::StorageClass::Private),
      {std::to_underlying(spv::StorageClass::Private), editor.boolean(true)});
  std::set<Id> roots;    // The functions of the entry points that demote.
  std::set<Id> guarded;  // All that those call.
  const std::vector<Usage> usages = find_usage(module);
  for (const Usage& usage : usages) {
    const auto demotes = [&](Id function) {
      return std::ranges::count(module.body(function), OpDemoteToHelperInvocation,
                                &Instruction::op) != 0;
    };
    if (std::ranges::none_of(usage.functions, demotes)) continue;
    roots.insert(usage.entry_point->operands[1]);
    guarded.insert(usage.functions.begin(), usage.functions.end());
  }
  for (const Usage& usage : usages) {
    // Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
    if (module.binary().version() < version(1, 4) ||
        std::ranges::none_of(usage.functions, [&](Id it) { return guarded.contains(it); })) {
      continue;
    }
    Words operands(usage.entry_point->operands.begin(), usage.entry_point->operands.end());
    operands.push_back(alive);
    editor.replace(*usage.entry_point);
    editor.emit(OpEntryPoint, operands);
  }

  Guards guards(editor);
  Id function = 0;
  Id block = 0;
  for (const Instruction& each : module.instructions()) {
    if (each.op == OpFunction) function = each.result;
    if (each.op == OpLabel) block = each.result;
    if (is_demotion(module, each)) {
      editor.replace(each);
      editor.emit(OpStore, {alive, editor.boolean(false)});
    } else if (guarded.contains(function) && has_side_effect(module, each)) {
      editor.replace(each);
      guards.emit(each, editor.emit(OpLoad, truth, {alive}), block);
    } else if (each.op == OpReturn && roots.contains(function)) {
      const Id kill = editor.new_id();
      const Id end = editor.new_id();
      editor.insert_before(each);
      const Id is_alive = editor.emit(OpLoad, truth, {alive});
      editor.emit(OpSelectionMerge, {end, 0});
      editor.emit(OpBranchConditional, {is_alive, end, kill});
      editor.emit(OpLabel, {kill});
      editor.emit(OpKill, {});
      editor.emit(OpLabel, {end});
    }
  }
  guards.finish();
  editor.remove(spv::Capability::DemoteToHelperInvocation);
  editor.remove_extension("SPV_EXT_demote_to_helper_invocation");
  return true;
}

}  // namespace halyard::compiler::spirv
