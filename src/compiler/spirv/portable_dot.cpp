#include "compiler/spirv/portable_dot.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/spirv/integers.hpp"

namespace halyard::compiler::spirv {
namespace {

using enum spv::Op;

constexpr std::string_view kExtension = "SPV_KHR_integer_dot_product";
constexpr std::array kCapabilities{spv::Capability::DotProduct, spv::Capability::DotProductInputAll,
                                   spv::Capability::DotProductInput4x8Bit,
                                   spv::Capability::DotProductInput4x8BitPacked};

struct DotForm {
  spv::Op op;
  bool first_is_signed;  ///< And so is the sum.
  bool second_is_signed;
  bool accumulates;
};

// clang-format off
constexpr auto kForms = std::to_array<DotForm>({
    {OpSDot,        true,  true,  false},
    {OpUDot,        false, false, false},
    {OpSUDot,       true,  false, false},
    {OpSDotAccSat,  true,  true,  true},
    {OpUDotAccSat,  false, false, true},
    {OpSUDotAccSat, true,  false, true},
});
// clang-format on

const DotForm* form_of(const Instruction& instruction) {
  const auto* form = std::ranges::find(kForms, instruction.op, &DotForm::op);
  return form == kForms.end() ? nullptr : form;
}

/// An operand's components, extended to `width` bits; those of a packed one, to 32.
std::vector<Id> components_of(Editor& editor, Id operand, bool is_signed, std::uint32_t width) {
  IntegerType type = integer_type_of(editor.module(), operand);
  std::vector<Id> components;
  if (type.count == 1) {
    for (std::uint32_t i = 0; i < 4; ++i) {
      components.push_back(extract_byte(editor, type.scalar, operand, i, is_signed));
    }
    return components;
  }
  if (type.width != width) {
    type.scalar = editor.int_type(width, is_signed);
    operand = editor.emit(is_signed ? OpSConvert : OpUConvert,
                          editor.vector_type(type.scalar, type.count), {operand});
  }
  for (std::uint32_t i = 0; i < type.count; ++i) {
    components.push_back(editor.emit(OpCompositeExtract, type.scalar, {operand, i}));
  }
  return components;
}

/// The low bits of the exact sum, as many as the result has.
Id write_sum(Editor& editor, const Instruction& dot, const DotForm& form,
             const IntegerType& result) {
  // Four products of bytes always fit in 32 bits, whatever the width of the result.
  const bool converts =
      integer_type_of(editor.module(), dot.ids[0]).count == 1 && result.width != 32;
  const Id type = converts ? editor.int_type(32, form.first_is_signed) : result.scalar;
  const auto first = components_of(editor, dot.ids[0], form.first_is_signed, result.width);
  const auto second = components_of(editor, dot.ids[1], form.second_is_signed, result.width);

  Id sum = editor.emit(OpIMul, type, {first[0], second[0]});
  for (std::size_t i = 1; i < first.size(); ++i) {
    sum = editor.emit(OpIAdd, type, {sum, editor.emit(OpIMul, type, {first[i], second[i]})});
  }
  if (!converts) return sum;
  return editor.emit(form.first_is_signed ? OpSConvert : OpUConvert, result.scalar, {sum});
}

void add_saturating_unsigned(Editor& editor, const IntegerType& result, Id a, Id b) {
  const Id type = result.scalar;
  const Id sum = editor.emit(OpIAdd, type, {a, b});
  const Id wrapped = editor.emit(OpULessThan, editor.bool_type(), {sum, a});
  const Id highest = editor.constant(type, result.width, UINT64_MAX >> (64 - result.width));
  editor.emit(OpSelect, type, {wrapped, highest, sum});
}

void add_saturating_signed(Editor& editor, const IntegerType& result, Id a, Id b) {
  const Id type = result.scalar;
  const Id sum = editor.emit(OpIAdd, type, {a, b});
  // A sum has wrapped if its sign is that of neither term.
  const Id changes = editor.emit(
      OpBitwiseAnd, type,
      {editor.emit(OpBitwiseXor, type, {sum, a}), editor.emit(OpBitwiseXor, type, {sum, b})});
  const Id zero = editor.constant(type, result.width, 0);
  const Id wrapped = editor.emit(OpSLessThan, editor.bool_type(), {changes, zero});
  // The highest value, or for negative terms its complement, the lowest.
  const Id sign = editor.emit(OpShiftRightArithmetic, type, {a, editor.uint32(result.width - 1)});
  const Id highest = editor.constant(type, result.width, UINT64_MAX >> (65 - result.width));
  editor.emit(OpSelect, type, {wrapped, editor.emit(OpBitwiseXor, type, {sign, highest}), sum});
}

void write_out(Editor& editor, const Instruction& dot, const DotForm& form) {
  const IntegerType result = integer_type(editor.module(), dot.type);
  editor.replace(dot);
  const Id sum = write_sum(editor, dot, form, result);
  // Only this last addition saturates: the sum before it wraps.
  if (form.accumulates) {
    const auto add = form.first_is_signed ? add_saturating_signed : add_saturating_unsigned;
    add(editor, result, sum, dot.ids[2]);
  }
  editor.conclude();
}

/// For a saturating one. Only products of bytes are sure to have a sum that fits, and in 32 bits.
bool is_unreliable(const Module& module, const Instruction& dot) {
  const IntegerType operand = integer_type_of(module, dot.ids[0]);
  const bool has_bytes = operand.count == 1 || operand.width == 8;
  return operand.width != 0 && (!has_bytes || integer_type(module, dot.type).width != 32);
}

/// False if there was nothing to drop.
bool drop_declarations(Editor& editor) {
  const Module& module = editor.module();
  bool declared = module.declares(kExtension);
  editor.remove_extension(kExtension);
  for (const Instruction& declaration : module.all(OpCapability)) {
    const auto capability = declaration.as<spv::Capability>(0);
    if (std::ranges::count(kCapabilities, capability) == 0) continue;
    declared = true;
    editor.replace(declaration);
    // This one also declares Int8, implicitly.
    if (capability == spv::Capability::DotProductInput4x8Bit &&
        !module.declares(spv::Capability::Int8)) {
      editor.emit(OpCapability, {std::to_underlying(spv::Capability::Int8)});
    }
  }
  return declared;
}

}  // namespace

bool is_integer_dot(const Module&, const Instruction& instruction) {
  return form_of(instruction) != nullptr;
}

bool write_out_unreliable_dots(Editor& editor) {
  const Module& module = editor.module();
  bool found = false;
  for (const Instruction& instruction : module.instructions()) {
    const DotForm* form = form_of(instruction);
    if (form && form->accumulates && is_unreliable(module, instruction)) {
      write_out(editor, instruction, *form);
      found = true;
    }
  }
  return found;
}

bool make_dots_portable(Editor& editor) {
  for (const Instruction& instruction : editor.module().instructions()) {
    const DotForm* form = form_of(instruction);
    if (!form) continue;
    if (integer_type_of(editor.module(), instruction.ids[0]).width == 0) return false;
    write_out(editor, instruction, *form);
  }
  return drop_declarations(editor);
}

}  // namespace halyard::compiler::spirv
