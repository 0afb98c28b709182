#pragma once

#include <cstdint>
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
  Id float32_type();
  Id vector_type(Id component, std::uint32_t count);
  /// `value` must not be negative in `type`, an integer type that is `width` bits wide.
  Id constant(Id type, std::uint32_t width, std::uint64_t value);
  Id uint32(std::uint32_t value) { return constant(int_type(32, false), 32, value); }
  Id float32(float value);

  /// Adds a module-scope variable.
  Id variable(Id type, spv::StorageClass storage);

  /// Removes an instruction, with the names and decorations of its result.
  void remove(const Instruction& instruction);
  void remove(spv::Capability capability);
  void remove_extension(std::string_view name);

  /// Removes an instruction, and makes its place the one where `emit` writes.
  void replace(const Instruction& instruction);
  /// Writes an instruction that has no result.
  void emit(spv::Op op, const Words& operands);
  /// Writes an instruction, and returns its result.
  Id emit(spv::Op op, Id type, const Words& operands);
  /// Hands the replaced instruction's id, and so its uses, to the last one written in its place.
  void conclude();

  /// The new module. If it is not valid, the edit was at fault.
  Result<Binary> finish() const;

 private:
  Id declare(spv::Op op, Id type, const Words& operands);

  const Module& module_;
  Id bound_;
  std::map<Words, Id> declared_;  ///< By their words, less the result.
  Words new_declarations_;
  std::map<const Instruction*, Words> replacements_;
  const Instruction* place_ = nullptr;
  std::size_t last_result_word_ = 0;
  std::set<Id> removed_ids_;
};

}  // namespace halyard::compiler::spirv
