#include "compiler/wgsl/point_size.hpp"

#include <utility>

namespace halyard::compiler::wgsl {
namespace {

/// Returns a new output that is the built-in. Its decoration goes beside that of `position`.
spirv::Id declare_point_size(spirv::Editor& editor, const spirv::Instruction& position) {
  const spirv::Id size = editor.variable(editor.float32_type(), spv::StorageClass::Output);
  editor.replace(position);
  editor.emit(position.op, {position.operands.begin(), position.operands.end()});
  editor.emit(spv::Op::OpDecorate, {size, std::to_underlying(spv::Decoration::BuiltIn),
                                    std::to_underlying(spv::BuiltIn::PointSize)});
  return size;
}

void write_on_return(spirv::Editor& editor, const spirv::Instruction& entry, spirv::Id size) {
  spirv::Words operands(entry.operands.begin(), entry.operands.end());
  operands.push_back(size);
  editor.replace(entry);
  editor.emit(entry.op, operands);
  for (const spirv::Instruction& each : editor.module().body(entry.operands[1])) {
    if (each.op != spv::Op::OpReturn) continue;
    editor.replace(each);
    editor.emit(spv::Op::OpStore, {size, editor.float32(1)});
    editor.emit(spv::Op::OpReturn, {});
  }
}

}  // namespace

void write_point_size(spirv::Editor& editor) {
  const spirv::Module& module = editor.module();
  // naga sees to it that a vertex shader has a position.
  for (const spirv::Instruction& decoration : module.all(spv::Op::OpDecorate)) {
    if (decoration.as<spv::Decoration>(1) != spv::Decoration::BuiltIn ||
        decoration.as<spv::BuiltIn>(2) != spv::BuiltIn::Position) {
      continue;
    }
    const spirv::Id size = declare_point_size(editor, decoration);
    for (const spirv::Instruction& entry : module.all(spv::Op::OpEntryPoint)) {
      if (entry.as<spv::ExecutionModel>(0) == spv::ExecutionModel::Vertex) {
        write_on_return(editor, entry, size);
      }
    }
    return;
  }
}

}  // namespace halyard::compiler::wgsl
