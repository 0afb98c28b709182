#pragma once

#include <vector>

#include "compiler/spirv/module.hpp"
#include "halyard/access.hpp"

namespace halyard::compiler::spirv {

/// A module-scope variable, as one entry point sees it.
struct Variable {
  const Instruction* declaration = nullptr;
  /// At most what the entry point's code does with it: `none` if its call tree never mentions the
  /// variable, and `read_write` otherwise. Reflection narrows this by the declaration.
  Access access{};

  Id id() const { return declaration->result; }
  spv::StorageClass storage() const { return declaration->as<spv::StorageClass>(0); }
  bool is_used() const { return access != Access::none; }
};

/// What the call tree of one entry point reaches.
struct Usage {
  const Instruction* entry_point = nullptr;
  /// In the module's order: those it uses, and those that belong to no other entry point.
  std::vector<Variable> variables{};
  bool uses_addresses = false;
};

/// One for each OpEntryPoint, in the module's order. They borrow from `module`.
std::vector<Usage> find_usage(const Module& module);

}  // namespace halyard::compiler::spirv
