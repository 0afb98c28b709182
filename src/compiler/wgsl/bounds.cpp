#include "compiler/wgsl/bounds.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/guards.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::wgsl {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using enum spv::Op;

/// The UMin instructions that naga has put around the indices of a pointer.
std::vector<const Instruction*> clamps_of(const Module& module, Id pointer) {
  std::vector<const Instruction*> clamps;
  const Instruction* chain = &module.definition(pointer);
  while (chain->op == OpAccessChain) {
    for (const Id id : chain->operands.subspan(1)) {
      const Instruction& index = module.definition(id);
      if (index.op == OpExtInst && index.operands[1] == GLSLstd450UMin) clamps.push_back(&index);
    }
    chain = &module.definition(chain->operands[0]);
  }
  // It leaves arrays of textures and samplers alone, so a UMin there is the user's.
  if (module.definition(chain->type).as<spv::StorageClass>(0) == spv::StorageClass::UniformConstant)
    clamps.clear();
  return clamps;
}

/// The OpArrayLength that a clamp's limit is one less than, or null if the limit is fixed.
const Instruction* length_behind(const Module& module, const Instruction& clamp) {
  const Instruction& limit = module.definition(clamp.operands[3]);
  if (limit.op != OpISub) return nullptr;
  const Instruction& length = module.definition(limit.operands[0]);
  return length.op == OpArrayLength ? &length : nullptr;
}

/// A device works out offsets in 32 bits, so a wild index could wrap around into the range. This is
/// the last index that does not. There is none for an array that robust access checks too coarsely.
std::optional<std::uint32_t> robust_limit(const Module& module, const Instruction& clamp) {
  const Instruction* length = length_behind(module, clamp);
  if (length == nullptr) return std::nullopt;
  const Instruction& block = module.pointee(module.definition(length->operands[0]));
  const std::uint32_t member = length->operands[1];
  const std::uint64_t offset =
      module.value({block.result, member}, spv::Decoration::Offset).value_or(0);
  const std::uint64_t stride =
      module.value({block.operands[member]}, spv::Decoration::ArrayStride).value_or(1);
  if (offset % 4 != 0 || stride % 4 != 0) return std::nullopt;
  return static_cast<std::uint32_t>((((std::uint64_t{1} << 32) - offset) / stride) - 1);
}

bool accesses_memory(const Instruction& instruction) {
  return instruction.op == OpLoad || spirv::is_store_or_atomic(instruction.op);
}

/// Robust access leaves the result of a stray atomic operation undefined.
bool is_plain(const Instruction& access) { return access.op == OpLoad || access.op == OpStore; }

}  // namespace

bool can_use_robustness(const Module& module) {
  return std::ranges::any_of(module.instructions(), [&](const Instruction& each) {
    return is_plain(each) &&
           std::ranges::any_of(clamps_of(module, each.operands[0]), [&](const Instruction* clamp) {
             return robust_limit(module, *clamp).has_value();
           });
  });
}

void check_bounds(spirv::Editor& editor, bool robust) {
  const Module& module = editor.module();
  spirv::Guards guards(editor);
  Id block = 0;
  for (const Instruction& each : module.instructions()) {
    if (each.op == OpLabel) block = each.result;
    if (!accesses_memory(each)) continue;
    std::vector<const Instruction*> checked;
    for (const Instruction* clamp : clamps_of(module, each.operands[0])) {
      if (const auto limit =
              robust && is_plain(each) ? robust_limit(module, *clamp) : std::nullopt) {
        editor.replace(module.definition(clamp->operands[3]));
        editor.emit(OpCopyObject, editor.int_type(32, false), {editor.uint32(*limit)});
        editor.conclude();
      } else if (each.op != OpLoad || length_behind(module, *clamp) != nullptr) {
        checked.push_back(clamp);
      }
    }
    if (checked.empty()) continue;

    const Id truth = editor.bool_type();
    editor.replace(each);
    Id in_bounds = 0;
    for (const Instruction* clamp : checked) {
      const Id kept = editor.emit(OpIEqual, truth, {clamp->result, clamp->operands[2]});
      in_bounds = in_bounds == 0 ? kept : editor.emit(OpLogicalAnd, truth, {in_bounds, kept});
    }
    if (each.op == OpLoad && (module.definition(each.type).op == OpTypeVector ||
                              spirv::scalar_type(module.definition(each.type)))) {
      const Id value = editor.emit(OpLoad, each.type, {each.operands.begin(), each.operands.end()});
      editor.emit(OpSelect, each.type, {in_bounds, value, editor.zero(each.type)});
      editor.conclude();
    } else {
      guards.emit(each, in_bounds, block);
    }
  }
  guards.finish();
}

}  // namespace halyard::compiler::wgsl
