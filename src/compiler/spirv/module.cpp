#include "compiler/spirv/module.hpp"

#include <algorithm>

#include <spirv-tools/libspirv.hpp>

namespace halyard::compiler::spirv {
namespace {

bool is_id(const spv_parsed_operand_t& operand) {
  return operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
         operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

Instruction make_instruction(const spv_parsed_instruction_t& parsed,
                             std::span<const std::uint32_t> words) {
  const std::size_t first_operand = 1 + (parsed.type_id ? 1 : 0) + (parsed.result_id ? 1 : 0);
  Instruction instruction{.op = static_cast<spv::Op>(parsed.opcode),
                          .type = parsed.type_id,
                          .result = parsed.result_id,
                          .operands = words.subspan(first_operand)};
  for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
    if (is_id(operand)) instruction.ids.push_back(words[operand.offset]);
  }
  return instruction;
}

}  // namespace

std::string Instruction::text(std::size_t operand) const {
  return reinterpret_cast<const char*>(&operands[operand]);
}

bool Instruction::annotates() const {
  return op == spv::Op::OpName || op == spv::Op::OpDecorate || op == spv::Op::OpDecorateId ||
         op == spv::Op::OpDecorateString;
}

Module::Module(const Binary& binary) : binary_(binary) {
  std::uint32_t position = kHeaderWords;
  const auto on_header = [](spv_endianness_t, const spv_parsed_header_t&) { return SPV_SUCCESS; };
  const auto on_instruction = [&](const spv_parsed_instruction_t& parsed) {
    const auto words = std::span(binary.words).subspan(position, parsed.num_words);
    position += parsed.num_words;
    add(make_instruction(parsed, words), position - 1);
    return SPV_SUCCESS;
  };
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Parse(binary.words, on_header, on_instruction);
}

void Module::add(Instruction instruction, std::uint32_t last_word) {
  const auto operands = instruction.operands;
  switch (instruction.op) {
    case spv::Op::OpName: names_[{operands[0]}] = instruction.text(1); break;
    case spv::Op::OpMemberName: names_[{operands[0], operands[1]}] = instruction.text(2); break;
    case spv::Op::OpDecorate:
      decoration_words_[{{operands[0]}, instruction.as<spv::Decoration>(1)}] = last_word;
      break;
    case spv::Op::OpMemberDecorate:
      decoration_words_[{{operands[0], operands[1]}, instruction.as<spv::Decoration>(2)}] =
          last_word;
      break;
    default: break;
  }
  if (instruction.result != 0) definitions_[instruction.result] = instructions_.size();
  instructions_.push_back(std::move(instruction));
}

bool Module::declares(spv::Capability capability) const {
  return std::ranges::any_of(all(spv::Op::OpCapability), [&](const Instruction& each) {
    return each.as<spv::Capability>(0) == capability;
  });
}

bool Module::declares(std::string_view extension) const {
  return std::ranges::any_of(all(spv::Op::OpExtension),
                             [&](const Instruction& each) { return each.text(0) == extension; });
}

std::span<const Instruction> Module::body(Id id) const {
  const auto rest = instructions().subspan(definitions_.at(id));
  if (rest.front().op != spv::Op::OpFunction) return rest.first(1);
  return {rest.begin(), std::ranges::find(rest, spv::Op::OpFunctionEnd, &Instruction::op)};
}

const Instruction& Module::pointee(const Instruction& variable) const {
  return definition(definition(variable.type).operands[1]);
}

std::string Module::name(const Target& target) const {
  const auto found = names_.find(target);
  return found == names_.end() ? std::string() : found->second;
}

bool Module::has(const Target& target, spv::Decoration decoration) const {
  return decoration_words_.contains({target, decoration});
}

std::optional<std::uint32_t> Module::value(const Target& target, spv::Decoration decoration) const {
  const auto word = word_of(target, decoration);
  return word ? std::optional(binary_.words[*word]) : std::nullopt;
}

std::optional<std::uint32_t> Module::word_of(const Target& target,
                                             spv::Decoration decoration) const {
  const auto found = decoration_words_.find({target, decoration});
  return found == decoration_words_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace halyard::compiler::spirv
