#include "compiler/spirv/integers.hpp"

namespace halyard::compiler::spirv {

IntegerType integer_type(const Module& module, Id type) {
  if (type == 0) return {};
  const Instruction& definition = module.definition(type);
  if (definition.op == spv::Op::OpTypeInt) return {.scalar = type, .width = definition.operands[0]};
  if (definition.op != spv::Op::OpTypeVector) return {};
  IntegerType vector = integer_type(module, definition.operands[0]);
  vector.count = definition.operands[1];
  return vector;
}

IntegerType integer_type_of(const Module& module, Id value) {
  return integer_type(module, module.definition(value).type);
}

Id extract_byte(Editor& editor, Id type, Id word, std::uint32_t index, bool is_signed) {
  return editor.emit(is_signed ? spv::Op::OpBitFieldSExtract : spv::Op::OpBitFieldUExtract, type,
                     {word, editor.uint32(8 * index), editor.uint32(8)});
}

}  // namespace halyard::compiler::spirv
