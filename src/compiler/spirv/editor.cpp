#include "compiler/spirv/editor.hpp"

#include <bit>
#include <utility>

namespace halyard::compiler::spirv {
namespace {

constexpr std::size_t kBoundWord = 3;

void append(Words& words, spv::Op op, Id type, Id result, std::span<const std::uint32_t> operands) {
  const std::size_t start = words.size();
  words.push_back(std::to_underlying(op));
  if (type != 0) words.push_back(type);
  if (result != 0) words.push_back(result);
  words.insert(words.end(), operands.begin(), operands.end());
  words[start] |= static_cast<std::uint32_t>(words.size() - start) << spv::WordCountShift;
}

Words key_of(spv::Op op, Id type, std::span<const std::uint32_t> operands) {
  Words key;
  append(key, op, type, 0, operands);
  return key;
}

}  // namespace

Editor::Editor(const Module& module) : module_(module), bound_(module.binary().words[kBoundWord]) {
  using enum spv::Op;
  for (const Instruction& each : module.instructions()) {
    if (each.op == OpTypeBool || each.op == OpTypeInt || each.op == OpTypeFloat ||
        each.op == OpTypeVector || each.op == OpConstant) {
      declared_.try_emplace(key_of(each.op, each.type, each.operands), each.result);
    }
  }
}

Id Editor::declare(spv::Op op, Id type, const Words& operands) {
  const auto [known, is_new] = declared_.try_emplace(key_of(op, type, operands), bound_);
  if (is_new) append(new_declarations_, op, type, bound_++, operands);
  return known->second;
}

Id Editor::bool_type() { return declare(spv::Op::OpTypeBool, 0, {}); }

Id Editor::int_type(std::uint32_t width, bool is_signed) {
  return declare(spv::Op::OpTypeInt, 0, {width, is_signed ? 1U : 0U});
}

Id Editor::float32_type() { return declare(spv::Op::OpTypeFloat, 0, {32}); }

Id Editor::vector_type(Id component, std::uint32_t count) {
  return declare(spv::Op::OpTypeVector, 0, {component, count});
}

Id Editor::constant(Id type, std::uint32_t width, std::uint64_t value) {
  Words literal{static_cast<std::uint32_t>(value)};
  if (width > 32) literal.push_back(static_cast<std::uint32_t>(value >> 32));
  return declare(spv::Op::OpConstant, type, literal);
}

Id Editor::float32(float value) {
  return declare(spv::Op::OpConstant, float32_type(), {std::bit_cast<std::uint32_t>(value)});
}

Id Editor::variable(Id type, spv::StorageClass storage) {
  const Id pointer = declare(spv::Op::OpTypePointer, 0, {std::to_underlying(storage), type});
  append(new_declarations_, spv::Op::OpVariable, pointer, bound_,
         Words{std::to_underlying(storage)});
  return bound_++;
}

void Editor::remove(const Instruction& instruction) {
  replacements_[&instruction] = {};
  removed_ids_.insert(instruction.result);
}

void Editor::remove(spv::Capability capability) {
  for (const Instruction& each : module_.all(spv::Op::OpCapability)) {
    if (each.as<spv::Capability>(0) == capability) remove(each);
  }
}

void Editor::remove_extension(std::string_view name) {
  for (const Instruction& each : module_.all(spv::Op::OpExtension)) {
    if (each.text(0) == name) remove(each);
  }
}

void Editor::replace(const Instruction& instruction) {
  // Its decorations go too: they need not suit the instruction that takes its id.
  remove(instruction);
  place_ = &instruction;
}

void Editor::emit(spv::Op op, const Words& operands) {
  append(replacements_.at(place_), op, 0, 0, operands);
}

Id Editor::emit(spv::Op op, Id type, const Words& operands) {
  Words& code = replacements_.at(place_);
  last_result_word_ = code.size() + 2;
  append(code, op, type, bound_, operands);
  return bound_++;
}

void Editor::conclude() { replacements_.at(place_).at(last_result_word_) = place_->result; }

Result<Binary> Editor::finish() const {
  const Words& old = module_.binary().words;
  Words words(old.begin(), old.begin() + kHeaderWords);
  words[kBoundWord] = bound_;
  bool in_functions = false;
  for (const Instruction& each : module_.instructions()) {
    if (each.op == spv::Op::OpFunction && !std::exchange(in_functions, true)) {
      words.insert(words.end(), new_declarations_.begin(), new_declarations_.end());
    }
    if (const auto found = replacements_.find(&each); found != replacements_.end()) {
      words.insert(words.end(), found->second.begin(), found->second.end());
    } else if (!each.annotates() || !removed_ids_.contains(each.operands[0])) {
      append(words, each.op, each.type, each.result, each.operands);
    }
  }
  return validate(std::move(words));
}

}  // namespace halyard::compiler::spirv
