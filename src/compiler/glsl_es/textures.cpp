#include "compiler/glsl_es/textures.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/usage.hpp"

namespace halyard::compiler::glsl_es {
namespace {

using spirv::Instruction;

/// Whether the code starts as naga's check for `textureLoad` does: it compares with the number of
/// levels or samples, and if that passes, asks for the same texture's size.
bool is_bounds_check(std::span<const Instruction> code) {
  using enum spv::Op;
  constexpr std::array kBetween{OpULessThan, OpSelectionMerge, OpBranchConditional, OpLabel};
  if (code.size() <= kBetween.size() + 1) return false;
  const Instruction& next = code[kBetween.size() + 1];
  return std::ranges::equal(code.subspan(1, kBetween.size()), kBetween, {}, &Instruction::op) &&
         (next.op == OpImageQuerySize || next.op == OpImageQuerySizeLod) &&
         next.operands[0] == code[0].operands[0];
}

}  // namespace

Result<spirv::Words> with_plain_textures(spirv::Words words, std::string_view symbol) {
  using enum spv::Op;
  constexpr std::uint32_t kMoreThanAny = 32;
  const spirv::Binary binary{.words = std::move(words)};
  const spirv::Module module(binary);
  spirv::Editor editor(module);
  std::set<spirv::Id> functions;
  for (const spirv::Usage& usage : spirv::find_usage(module)) {
    if (usage.entry_point->text(2) == symbol)
      functions.insert(usage.functions.begin(), usage.functions.end());
  }
  // A combined sampler's type says what the user declared, and has to stay.
  std::set<spirv::Id> separate;
  for (const Instruction& each : module.instructions()) {
    if (each.op == OpTypePointer || each.op == OpTypeArray)
      separate.insert(each.ids.begin(), each.ids.end());
  }
  bool is_reached = false;
  for (auto code = module.instructions(); !code.empty(); code = code.subspan(1)) {
    const Instruction& each = code.front();
    if (each.op == OpFunction) is_reached = functions.contains(each.result);
    if (each.op == OpTypeImage && each.operands[2] != 0 && separate.contains(each.result)) {
      // SPIRV-Cross then makes a shadow sampler only of what is used for comparing.
      spirv::Words operands(each.operands.begin(), each.operands.end());
      operands[2] = 0;
      operands.insert(operands.begin(), each.result);
      editor.replace(each);
      editor.emit(OpTypeImage, operands);
    } else if (is_reached && (each.op == OpImageQueryLevels || each.op == OpImageQuerySamples)) {
      if (!is_bounds_check(code)) {
        return failure(ErrorCode::unsupported, "it asks for a texture's number of {}",
                       each.op == OpImageQueryLevels ? "levels" : "samples");
      }
      editor.replace(each);
      editor.emit(OpCopyObject, each.type, {editor.constant(each.type, 32, kMoreThanAny)});
      editor.conclude();
    }
  }
  return editor.words();
}

}  // namespace halyard::compiler::glsl_es
