#include "compiler/spirv/editor.hpp"

#include <algorithm>
#include <utility>

namespace halyard::compiler::spirv {
namespace {

constexpr std::size_t kVersionWord = 1;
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

/// A string as an operand: four characters to a word, the first in its lowest byte, and then zeros.
Words literal(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (i % 4 * 8);
  }
  return words;
}

/// The first instruction of which this holds starts the module's types, constants and variables.
bool follows_annotations(const Instruction& each) {
  using enum spv::Op;
  if (each.op == OpLine || each.op == OpNoLine || each.op == OpTypeForwardPointer) return true;
  return each.result != 0 && each.op != OpExtInstImport && each.op != OpString;
}

}  // namespace

Editor::Editor(const Module& module)
    : module_(module),
      version_(module.binary().version()),
      bound_(module.binary().words[kBoundWord]) {
  using enum spv::Op;
  for (const Instruction& each : module.instructions()) {
    if (each.op == OpTypeBool || each.op == OpTypeInt || each.op == OpTypeFloat ||
        each.op == OpTypeVector || each.op == OpTypeFunction || each.op == OpConstant) {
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

Id Editor::vector_type(Id component, std::uint32_t count) {
  return declare(spv::Op::OpTypeVector, 0, {component, count});
}

Id Editor::array_type(Id element, std::uint32_t count) {
  return declare(spv::Op::OpTypeArray, 0, {element, uint32(count)});
}

Id Editor::pointer_type(Id pointee, spv::StorageClass storage) {
  return declare(spv::Op::OpTypePointer, 0, {std::to_underlying(storage), pointee});
}

Id Editor::constant(Id type, std::uint32_t width, std::uint64_t value) {
  Words literal{static_cast<std::uint32_t>(value)};
  if (width > 32) literal.push_back(static_cast<std::uint32_t>(value >> 32));
  return declare(spv::Op::OpConstant, type, literal);
}

Id Editor::add_declaration(spv::Op op, Id type, const Words& operands) {
  append(new_declarations_, op, type, bound_, operands);
  return bound_++;
}

Id Editor::variable(Id type, spv::StorageClass storage) {
  return add_declaration(spv::Op::OpVariable, pointer_type(type, storage),
                         {std::to_underlying(storage)});
}

spv::Scope Editor::allow_addresses() {
  add(spv::Capability::PhysicalStorageBufferAddresses);
  if (module_.binary().version() < version(1, 5)) add_extension("SPV_KHR_physical_storage_buffer");
  const Instruction& model = module_.all(spv::Op::OpMemoryModel).front();
  replace(model);
  emit(model.op,
       {std::to_underlying(spv::AddressingModel::PhysicalStorageBuffer64), model.operands[1]});
  // Vulkan's memory model has this name for as much, and asks a feature for the other.
  return model.as<spv::MemoryModel>(1) == spv::MemoryModel::Vulkan ? spv::Scope::QueueFamily
                                                                   : spv::Scope::Device;
}

void Editor::retype(const Instruction& variable, Id type) {
  // It moves to after its new type, and keeps its name and decorations.
  replacements_[&variable] = {};
  const Id pointer = pointer_type(type, variable.as<spv::StorageClass>(0));
  append(new_declarations_, variable.op, pointer, variable.result, variable.operands);
}

Id Editor::block_type(const Words& members) {
  const Id block = add_declaration(spv::Op::OpTypeStruct, 0, members);
  annotate(spv::Op::OpDecorate, {block, std::to_underlying(spv::Decoration::Block)});
  return block;
}

void Editor::place_member(Id block, std::uint32_t member, std::uint32_t offset) {
  annotate(spv::Op::OpMemberDecorate,
           {block, member, std::to_underlying(spv::Decoration::Offset), offset});
}

void Editor::annotate(spv::Op op, const Words& operands) {
  append(new_annotations_, op, 0, 0, operands);
}

void Editor::add(spv::Capability capability) {
  if (module_.declares(capability)) return;
  append(new_capabilities_, spv::Op::OpCapability, 0, 0, Words{std::to_underlying(capability)});
}

void Editor::add_extension(std::string_view name) {
  if (!module_.declares(name)) append(new_extensions_, spv::Op::OpExtension, 0, 0, literal(name));
}

void Editor::raise_version(std::uint32_t least) { version_ = std::max(version_, least); }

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
  code_ = &replacements_.at(&instruction);
  replaced_ = instruction.result;
}

void Editor::emit(spv::Op op, const Words& operands) { append(*code_, op, 0, 0, operands); }

Id Editor::emit(spv::Op op, Id type, const Words& operands) {
  last_result_word_ = code_->size() + 2;
  append(*code_, op, type, bound_, operands);
  return bound_++;
}

void Editor::emit_if(Id condition, const std::function<void()>& body) {
  using enum spv::Op;
  const Id inside = new_id();
  const Id after = new_id();
  emit(OpSelectionMerge, {after, 0});
  emit(OpBranchConditional, {condition, inside, after});
  emit(OpLabel, {inside});
  body();
  emit(OpBranch, {after});
  emit(OpLabel, {after});
}

void Editor::conclude() { code_->at(last_result_word_) = replaced_; }

Words Editor::words() const {
  const Words& old = module_.binary().words;
  Words words(old.begin(), old.begin() + kHeaderWords);
  words[kBoundWord] = bound_;
  words[kVersionWord] = version_;
  const auto write = [&](const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  bool past_capabilities = false;
  bool past_annotations = false;
  bool in_functions = false;
  for (const Instruction& each : module_.instructions()) {
    if (each.op != spv::Op::OpCapability && !std::exchange(past_capabilities, true)) {
      write(new_capabilities_);
      write(new_extensions_);
    }
    if (follows_annotations(each) && !std::exchange(past_annotations, true))
      write(new_annotations_);
    if (each.op == spv::Op::OpFunction && !std::exchange(in_functions, true)) {
      write(new_declarations_);
    }
    if (const auto found = insertions_.find(&each); found != insertions_.end())
      write(found->second);
    if (const auto found = replacements_.find(&each); found != replacements_.end()) {
      write(found->second);
    } else if (!each.annotates() || !removed_ids_.contains(each.operands[0])) {
      append(words, each.op, each.type, each.result, each.operands);
    }
  }
  write(new_functions_);
  return words;
}

}  // namespace halyard::compiler::spirv
