#include "compiler/wgsl/semantics.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include <spirv/unified1/GLSL.std.450.h>

namespace halyard::compiler::wgsl {
namespace {

using spirv::Editor;
using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spirv::Words;
using enum spv::Op;

const Instruction& component_of(const Module& module, Id type) {
  const Instruction& whole = module.definition(type);
  return whole.op == OpTypeVector ? module.definition(whole.operands[0]) : whole;
}

/// Writes a value of a scalar or vector type, with these bits in each component.
Id splat(Editor& editor, Id type, std::uint64_t bits) {
  const Instruction& component = component_of(editor.module(), type);
  const Id scalar = editor.constant(component.result, component.operands[0], bits);
  if (component.result == type) return scalar;
  return editor.emit(OpCompositeConstruct, type,
                     Words(editor.module().definition(type).operands[1], scalar));
}

/// WGSL takes the amount modulo the width. A constant amount is known to be less.
void mask_shift(Editor& editor, const Instruction& shift) {
  const Module& module = editor.module();
  const Instruction& amount = module.definition(shift.operands[1]);
  if (amount.op == OpConstant || amount.op == OpConstantComposite) return;
  editor.replace(shift);
  const Id mask = splat(editor, amount.type, component_of(module, shift.type).operands[0] - 1);
  const Id masked = editor.emit(OpBitwiseAnd, amount.type, {amount.result, mask});
  editor.emit(shift.op, shift.type, {shift.operands[0], masked});
  editor.conclude();
}

/// SPIR-V leaves clamp and smoothstep undefined if their ends are in the wrong order.
void allow_either_order(Editor& editor, const Instruction& call) {
  const Id set = call.operands[0];
  const Id type = call.type;
  const auto arguments = call.operands.subspan(2);
  editor.replace(call);
  if (call.operands[1] == GLSLstd450FClamp) {
    const Id raised =
        editor.emit(OpExtInst, type, {set, GLSLstd450FMax, arguments[0], arguments[1]});
    editor.emit(OpExtInst, type, {set, GLSLstd450FMin, raised, arguments[2]});
  } else {
    constexpr std::uint64_t kHalfOne = 0x3C00;
    const std::uint32_t width = component_of(editor.module(), type).operands[0];
    const Id one = splat(editor, type,
                         width == 16   ? kHalfOne
                         : width == 32 ? std::bit_cast<std::uint32_t>(1.0F)
                                       : std::bit_cast<std::uint64_t>(1.0));
    const Id above = editor.emit(OpFSub, type, {arguments[2], arguments[0]});
    const Id span = editor.emit(OpFSub, type, {arguments[1], arguments[0]});
    const Id share = editor.emit(OpFDiv, type, {above, span});
    editor.emit(OpExtInst, type, {set, GLSLstd450SmoothStep, editor.zero(type), one, share});
  }
  editor.conclude();
}

/// WGSL clamps a sample's bias. Vulkan clamps it to a limit of the device's, or not at all.
void clamp_bias(Editor& editor, const Instruction& sample) {
  constexpr std::size_t kMask = 2, kBias = 3;
  if (sample.operands.size() <= kBias ||
      (sample.operands[kMask] & std::to_underlying(spv::ImageOperandsMask::Bias)) == 0)
    return;
  const Module& module = editor.module();
  const Id set = module.all(OpExtInstImport).front().result;  // naga always has GLSL.std.450 first.
  const Id type = module.definition(sample.operands[kBias]).type;
  const auto number = [&](float value) {
    return splat(editor, type, std::bit_cast<std::uint32_t>(value));
  };
  editor.replace(sample);
  Words operands(sample.operands.begin(), sample.operands.end());
  operands[kBias] = editor.emit(
      OpExtInst, type, {set, GLSLstd450FClamp, operands[kBias], number(-16), number(15.99F)});
  editor.emit(sample.op, sample.type, operands);
  editor.conclude();
}

/// Whether an invocation can tell if its neighbours have ended.
bool needs_neighbours(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  return (op >= OpDPdx && op <= OpFwidthCoarse) || op == OpImageSampleImplicitLod ||
         op == OpImageSampleDrefImplicitLod ||
         (op >= OpGroupNonUniformElect && op <= OpGroupNonUniformQuadSwap);
}

/// Whether a loop's `continuing` block discards. SPIR-V lets nothing end there. naga writes a
/// loop's blocks in order.
bool discards_in_continuing(const Module& module) {
  std::map<Id, int> changes;  // To the depth in such blocks, at a label.
  int depth = 0;
  for (const Instruction& each : module.instructions()) {
    if (each.op == OpLoopMerge) changes.insert({{each.operands[1], 1}, {each.operands[0], -1}});
    if (each.op == OpLabel && changes.contains(each.result)) depth += changes[each.result];
    if (each.op == OpKill && depth > 0) return true;
  }
  return false;
}

/// After `discard`, an invocation goes on as a helper. The shim has put each in a branch of its
/// own.
void demote_discards(Editor& editor) {
  const Module& module = editor.module();
  if (module.all(OpKill).empty()) return;
  if (std::ranges::none_of(module.instructions(), needs_neighbours) &&
      !discards_in_continuing(module))
    return;
  editor.add(spv::Capability::DemoteToHelperInvocation);
  editor.add_extension("SPV_EXT_demote_to_helper_invocation");
  Id end_of_branch = 0;
  for (const Instruction& each : module.instructions()) {
    if (each.op == OpSelectionMerge) end_of_branch = each.operands[0];
    if (each.op != OpKill) continue;
    editor.replace(each);
    editor.emit(OpDemoteToHelperInvocation, {});
    editor.emit(OpBranch, {end_of_branch});
  }
}

/// A barrier makes writes visible to other invocations only in memory that is coherent.
void make_barriers_work(Editor& editor) {
  const Module& module = editor.module();
  std::uint32_t ordered = 0;
  for (const Instruction& barrier : module.all(OpControlBarrier)) {
    ordered |= module.definition(barrier.operands[2]).operands[0];
  }
  const auto orders = [&](spv::MemorySemanticsMask kind) {
    return (ordered & std::to_underlying(kind)) != 0;
  };
  for (const Instruction& variable : module.all(OpVariable)) {
    const Instruction& type = module.pointee(variable);
    const bool is_shared = variable.as<spv::StorageClass>(0) == spv::StorageClass::StorageBuffer
                               ? orders(spv::MemorySemanticsMask::UniformMemory)
                               : type.op == OpTypeImage && type.operands[5] == 2 &&
                                     orders(spv::MemorySemanticsMask::ImageMemory);
    if (is_shared && !module.has({variable.result}, spv::Decoration::NonWritable) &&
        !module.has({variable.result}, spv::Decoration::Coherent)) {
      editor.annotate(OpDecorate, {variable.result, std::to_underlying(spv::Decoration::Coherent)});
    }
  }
}

void change_to(Editor& editor, const Instruction& instruction, spv::Op op, std::size_t operands) {
  editor.replace(instruction);
  editor.emit(op, instruction.type,
              {instruction.operands.begin(),
               instruction.operands.begin() + static_cast<std::ptrdiff_t>(operands)});
  editor.conclude();
}

}  // namespace

void keep_semantics(Editor& editor) {
  const Module& module = editor.module();
  for (const Instruction& each : module.instructions()) {
    switch (each.op) {
      case OpShiftLeftLogical:
      case OpShiftRightLogical:
      case OpShiftRightArithmetic: mask_shift(editor, each); break;
      case OpImageSampleImplicitLod: clamp_bias(editor, each); break;
      case OpFOrdNotEqual: change_to(editor, each, OpFUnordNotEqual, 2); break;  // NaN != NaN.
      case OpImageQuerySizeLod:  // A storage texture has no levels.
        if (module.type_of(each.operands[0]).operands[5] == 2)
          change_to(editor, each, OpImageQuerySize, 1);
        break;
      case OpExtInst:
        if ((each.operands[1] == GLSLstd450FClamp || each.operands[1] == GLSLstd450SmoothStep) &&
            module.definition(each.operands[0]).text(0) == "GLSL.std.450") {
          allow_either_order(editor, each);
        }
        break;
      default: break;
    }
  }
  demote_discards(editor);
  make_barriers_work(editor);
}

}  // namespace halyard::compiler::wgsl
