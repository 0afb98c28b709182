#include "compiler/wgsl/sample_mask.hpp"

#include <utility>

namespace halyard::compiler::wgsl {

void make_sample_masks_arrays(spirv::Editor& editor) {
  using enum spv::Op;
  const spirv::Module& module = editor.module();
  const auto is_mask = [&](spirv::Id id) {
    return module.value({id}, spv::Decoration::BuiltIn) ==
           std::to_underlying(spv::BuiltIn::SampleMask);
  };
  for (const spirv::Instruction& each : module.instructions()) {
    if (each.op == OpVariable && is_mask(each.result)) {
      editor.retype(each, editor.array_type(module.pointee(each).result, 1));
    } else if ((each.op == OpLoad || each.op == OpStore) && is_mask(each.operands[0])) {
      spirv::Words operands(each.operands.begin(), each.operands.end());
      editor.replace(each);
      operands[0] = editor.emit(OpAccessChain, module.definition(operands[0]).type,
                                {operands[0], editor.uint32(0)});
      if (each.op == OpStore) {
        editor.emit(OpStore, operands);
      } else {
        editor.emit(OpLoad, each.type, operands);
        editor.conclude();
      }
    }
  }
}

}  // namespace halyard::compiler::wgsl
