#include "compiler/spirv/usage.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace halyard::compiler::spirv {
namespace {

bool is_global_variable(const Instruction& instruction) {
  return instruction.op == spv::Op::OpVariable &&
         instruction.as<spv::StorageClass>(0) != spv::StorageClass::Function;
}

bool yields_address(const Module& module, const Instruction& instruction) {
  return instruction.type != 0 && is_address(module.definition(instruction.type));
}

struct CallTree {
  const Instruction* entry_point = nullptr;
  std::set<Id> reached{};  ///< Functions and module-scope variables.
  /// From SPIR-V 1.4 on, an entry point lists its buffers, and may list some that it never uses.
  std::set<Id> listed{};
  bool uses_addresses = false;
};

CallTree walk(const Module& module, const Instruction& entry_point) {
  const Id root = entry_point.operands[1];
  CallTree tree{.entry_point = &entry_point,
                .reached = {root},
                .listed = {entry_point.ids.begin(), entry_point.ids.end()}};
  for (std::vector<Id> pending{root}; !pending.empty();) {
    // A variable is followed too, as its initialiser may point to another.
    const auto code = module.body(pending.back());
    pending.pop_back();
    for (const Instruction& instruction : code) {
      tree.uses_addresses |= yields_address(module, instruction);
      for (const Id id : instruction.ids) {
        const Instruction& operand = module.definition(id);
        const bool follow = operand.op == spv::Op::OpFunction || is_global_variable(operand);
        if (follow && tree.reached.insert(id).second) pending.push_back(id);
      }
    }
  }
  return tree;
}

/// A variable belongs to the entry points that use it, or else to those that list it, or else to
/// all of them.
bool belongs_to(const CallTree& tree, Id variable, const CallTree& all) {
  if (all.reached.contains(variable)) return tree.reached.contains(variable);
  return !all.listed.contains(variable) || tree.listed.contains(variable);
}

}  // namespace

std::vector<Usage> find_usage(const Module& module) {
  std::vector<CallTree> trees;
  CallTree all;
  for (const Instruction& entry_point : module.all(spv::Op::OpEntryPoint)) {
    const CallTree& tree = trees.emplace_back(walk(module, entry_point));
    all.reached.insert(tree.reached.begin(), tree.reached.end());
    all.listed.insert(tree.listed.begin(), tree.listed.end());
  }
  std::vector<Usage> usages;
  for (const CallTree& tree : trees) {
    Usage& usage = usages.emplace_back(
        Usage{.entry_point = tree.entry_point, .uses_addresses = tree.uses_addresses});
    std::ranges::copy_if(tree.reached, std::back_inserter(usage.functions),
                         [&](Id id) { return module.definition(id).op == spv::Op::OpFunction; });
    const Accesses accesses(module, tree.reached);
    for (const Instruction& variable : module.all(spv::Op::OpVariable)) {
      if (!is_global_variable(variable) || !belongs_to(tree, variable.result, all)) continue;
      usage.variables.push_back(
          {&variable, tree.reached.contains(variable.result), accesses.of(variable.result)});
    }
  }
  return usages;
}

}  // namespace halyard::compiler::spirv
