#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string_view>

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// Makes a changed copy of a module. What is not changed keeps its ids and its order.
class Editor {
 public:
  /// `module` must outlive the Editor, and the instructions passed in must be its own.
  explicit Editor(const Module& module);

  const Module& module() const { return module_; }

  /// These find a declaration, or add it.
  Id bool_type();
  Id int_type(std::uint32_t width, bool is_signed);
  Id vector_type(Id component, std::uint32_t count);
  Id array_type(Id element, std::uint32_t count);
  Id pointer_type(Id pointee, spv::StorageClass storage);
  /// `value` must not be negative in `type`, an integer type that is `width` bits wide.
  Id constant(Id type, std::uint32_t width, std::uint64_t value);
  Id uint32(std::uint32_t value) { return constant(int_type(32, false), 32, value); }
  Id float_type(std::uint32_t width) { return declare(spv::Op::OpTypeFloat, 0, {width}); }
  /// The result's type, and then the parameters'.
  Id function_type(const Words& types) { return declare(spv::Op::OpTypeFunction, 0, types); }
  Id boolean(bool value) {
    return declare(value ? spv::Op::OpConstantTrue : spv::Op::OpConstantFalse, bool_type(), {});
  }
  Id zero(Id type) { return declare(spv::Op::OpConstantNull, type, {}); }

  /// Adds a declaration, even if there is one like it. `type` is zero if it has none.
  Id add_declaration(spv::Op op, Id type, const Words& operands);
  /// Adds a module-scope variable.
  Id variable(Id type, spv::StorageClass storage);
  /// Lets the code use buffer addresses. Returns the scope for atomic operations through them.
  spv::Scope allow_addresses();
  /// Makes one hold another type. Its uses are the caller's to mend.
  void retype(const Instruction& variable, Id type);
  /// Adds a struct that is a Block. Each member then needs its place.
  Id block_type(const Words& members);
  void place_member(Id block, std::uint32_t member, std::uint32_t offset);
  /// Adds a decoration.
  void annotate(spv::Op op, const Words& operands);
  /// For a result that is used before it is written, such as a label.
  Id new_id() { return bound_++; }

  /// These do nothing if the module has as much.
  void add(spv::Capability capability);
  void add_extension(std::string_view name);
  void raise_version(std::uint32_t least);

  /// Removes an instruction, with the names and decorations of its result.
  void remove(const Instruction& instruction);
  void remove(spv::Capability capability);
  void remove_extension(std::string_view name);

  /// Removes an instruction, and makes its place the one where `emit` writes.
  void replace(const Instruction& instruction);
  /// These make `emit` write ahead of an instruction, or after the last function.
  void insert_before(const Instruction& instruction) { code_ = &insertions_[&instruction]; }
  void insert_at_end() { code_ = &new_functions_; }
  /// Writes an instruction that has no result.
  void emit(spv::Op op, const Words& operands);
  /// Writes an instruction, and returns its result.
  Id emit(spv::Op op, Id type, const Words& operands);
  /// Writes a branch that runs the code that `body` writes if `condition` holds. The label after it
  /// is new, so a phi that names the current block has to be mended.
  void emit_if(Id condition, const std::function<void()>& body);
  /// Hands the replaced instruction's id, and so its uses, to the last one written in its place.
  void conclude();

  /// The new module. If it is not valid, the edit was at fault.
  Result<Binary> finish() const { return validate(words()); }
  /// The same without validating it, for a caller that does so after further edits.
  Words words() const;

 private:
  Id declare(spv::Op op, Id type, const Words& operands);

  const Module& module_;
  std::uint32_t version_;
  Id bound_;
  std::map<Words, Id> declared_;  ///< By their words, less the result.
  Words new_capabilities_;
  Words new_extensions_;
  Words new_annotations_;
  Words new_declarations_;
  Words new_functions_;
  std::map<const Instruction*, Words> insertions_;
  std::map<const Instruction*, Words> replacements_;
  Words* code_ = nullptr;  ///< Where `emit` writes.
  Id replaced_ = 0;
  std::size_t last_result_word_ = 0;
  std::set<Id> removed_ids_;
};

}  // namespace halyard::compiler::spirv
