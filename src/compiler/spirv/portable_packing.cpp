#include "compiler/spirv/portable_packing.hpp"

#include <algorithm>

#include "compiler/spirv/integers.hpp"

namespace halyard::compiler::spirv {
namespace {

using enum spv::Op;

bool converts(const Instruction& instruction) {
  return instruction.op == OpSConvert || instruction.op == OpUConvert;
}

/// Four 32-bit integers to four bytes: the first half of packing.
bool narrows(const Module& module, const Instruction& each) {
  return converts(each) && integer_type(module, each.type).is(8, 4) &&
         integer_type_of(module, each.ids[0]).is(32, 4);
}

/// A word to four bytes: the first half of unpacking.
bool splits(const Module& module, const Instruction& each) {
  return each.op == OpBitcast && integer_type(module, each.type).is(8, 4) &&
         integer_type_of(module, each.ids[0]).is(32, 1);
}

bool packs(const Module& module, const Instruction& each) {
  return each.op == OpBitcast && integer_type(module, each.type).is(32, 1) &&
         narrows(module, module.definition(each.ids[0]));
}

bool unpacks(const Module& module, const Instruction& each) {
  return converts(each) && integer_type(module, each.type).is(32, 4) &&
         splits(module, module.definition(each.ids[0]));
}

bool is_byte_type(const Module& module, Id id) { return integer_type(module, id).width == 8; }

bool involves_bytes(const Module& module, const Instruction& instruction) {
  return yields_bytes(module, instruction) || std::ranges::any_of(instruction.ids, [&](Id id) {
           return is_byte_type(module, id) || yields_bytes(module, module.definition(id));
         });
}

/// What the first half was given.
Id source_of(const Module& module, const Instruction& second_half) {
  return module.definition(second_half.ids[0]).ids[0];
}

void pack_by_shifts(Editor& editor, const Instruction& pack) {
  const Id vector = source_of(editor.module(), pack);
  const Id component = integer_type_of(editor.module(), vector).scalar;
  const auto low_byte = [&](std::uint32_t index) {
    const Id value = editor.emit(OpCompositeExtract, component, {vector, index});
    return editor.emit(OpBitwiseAnd, pack.type, {value, editor.uint32(0xFF)});
  };
  editor.replace(pack);
  Id word = low_byte(0);
  for (std::uint32_t i = 1; i < 4; ++i) {
    const Id byte = editor.emit(OpShiftLeftLogical, pack.type, {low_byte(i), editor.uint32(8 * i)});
    word = editor.emit(OpBitwiseOr, pack.type, {word, byte});
  }
  editor.conclude();
}

void unpack_by_shifts(Editor& editor, const Instruction& unpack) {
  const Module& module = editor.module();
  const Id component = integer_type(module, unpack.type).scalar;
  editor.replace(unpack);
  Id word = source_of(module, unpack);
  if (module.definition(word).type != component) word = editor.emit(OpBitcast, component, {word});
  Words components;
  for (std::uint32_t i = 0; i < 4; ++i) {
    components.push_back(extract_byte(editor, component, word, i, unpack.op == OpSConvert));
  }
  editor.emit(OpCompositeConstruct, unpack.type, components);
  editor.conclude();
}

}  // namespace

bool yields_bytes(const Module& module, const Instruction& instruction) {
  return is_byte_type(module, instruction.type);
}

bool make_packing_portable(Editor& editor) {
  const Module& module = editor.module();
  if (!module.declares(spv::Capability::Int8)) return false;
  for (const Instruction& each : module.instructions()) {
    if (packs(module, each)) {
      pack_by_shifts(editor, each);
    } else if (unpacks(module, each)) {
      unpack_by_shifts(editor, each);
    } else if (is_byte_type(module, each.result) || narrows(module, each) || splits(module, each)) {
      editor.remove(each);
    } else if (!each.annotates() && involves_bytes(module, each)) {
      return false;
    }
  }
  editor.remove(spv::Capability::Int8);
  editor.remove(spv::Capability::DotProductInput4x8Bit);  // It would declare Int8 again.
  return true;
}

}  // namespace halyard::compiler::spirv
