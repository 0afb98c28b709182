#include "compiler/spirv/non_uniform.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {
namespace {

bool is_array_of_storage_buffers(const Module& module, const Instruction& base) {
  if (base.op != spv::Op::OpVariable ||
      base.as<spv::StorageClass>(0) != spv::StorageClass::StorageBuffer) {
    return false;
  }
  return module.pointee(base).op != spv::Op::OpTypeStruct;
}

}  // namespace

Edited complete_non_uniform(const Module& module) {
  using enum spv::Op;
  if (!module.declares(spv::Capability::ShaderNonUniform)) return std::nullopt;
  Editor editor(module);
  std::set<Id> added;
  const auto varies = [&](Id id) {
    return added.contains(id) || module.has({id}, spv::Decoration::NonUniform);
  };
  for (const Instruction& each : module.instructions()) {
    const bool is_chain = each.op == OpAccessChain || each.op == OpInBoundsAccessChain;
    const bool picks_buffer = is_chain && each.ids.size() > 1 && varies(each.ids[1]) &&
                              is_array_of_storage_buffers(module, module.definition(each.ids[0]));
    const bool takes_image = each.op == OpSampledImage || each.op == OpImage;
    const bool inherits = (is_chain && added.contains(each.ids[0])) ||
                          (takes_image && std::ranges::any_of(each.ids, varies));
    if ((!picks_buffer && !inherits) || varies(each.result)) continue;
    if (picks_buffer) editor.add(spv::Capability::StorageBufferArrayNonUniformIndexing);
    editor.annotate(OpDecorate, {each.result, std::to_underlying(spv::Decoration::NonUniform)});
    added.insert(each.result);
  }
  if (added.empty()) return std::nullopt;
  return editor.finish();
}

}  // namespace halyard::compiler::spirv
