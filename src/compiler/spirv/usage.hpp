#pragma once

#include <vector>

#include "compiler/spirv/accesses.hpp"
#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// A module-scope variable, as one entry point sees it.
struct Variable {
  const Instruction* declaration = nullptr;
  bool is_used = false;  ///< Whether the call tree mentions it.
  Effects effects{};

  Id id() const { return declaration->result; }
  spv::StorageClass storage() const { return declaration->as<spv::StorageClass>(0); }
};

/// What the call tree of one entry point reaches.
struct Usage {
  const Instruction* entry_point = nullptr;
  /// In the module's order: those it uses, and those that belong to no other entry point.
  std::vector<Variable> variables{};
  std::vector<Id> functions{};
  bool uses_addresses = false;
};

/// One for each OpEntryPoint, in the module's order. They borrow from `module`.
std::vector<Usage> find_usage(const Module& module);

}  // namespace halyard::compiler::spirv
