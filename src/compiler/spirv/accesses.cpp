#include "compiler/spirv/accesses.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <spirv/unified1/GLSL.std.450.h>

#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using enum spv::Op;

/// What an instruction does through the pointer that is its id operand number `index`.
struct Rule {
  spv::Op op;
  std::size_t index;
  Access access;
};

constexpr auto kRules = std::to_array<Rule>({
    {OpLoad, 0, Access::read},
    {OpStore, 0, Access::write},
    {OpCopyMemory, 0, Access::write},
    {OpCopyMemory, 1, Access::read},
    {OpCopyMemorySized, 0, Access::write},
    {OpCopyMemorySized, 1, Access::read},
    {OpCooperativeMatrixLoadKHR, 0, Access::read},
    {OpCooperativeMatrixStoreKHR, 0, Access::write},

    {OpAtomicLoad, 0, Access::read},
    {OpAtomicStore, 0, Access::write},
    {OpAtomicExchange, 0, Access::read_write},
    {OpAtomicCompareExchange, 0, Access::read_write},
    {OpAtomicIIncrement, 0, Access::read_write},
    {OpAtomicIDecrement, 0, Access::read_write},
    {OpAtomicIAdd, 0, Access::read_write},
    {OpAtomicISub, 0, Access::read_write},
    {OpAtomicSMin, 0, Access::read_write},
    {OpAtomicUMin, 0, Access::read_write},
    {OpAtomicSMax, 0, Access::read_write},
    {OpAtomicUMax, 0, Access::read_write},
    {OpAtomicAnd, 0, Access::read_write},
    {OpAtomicOr, 0, Access::read_write},
    {OpAtomicXor, 0, Access::read_write},
    {OpAtomicFAddEXT, 0, Access::read_write},
    {OpAtomicFMinEXT, 0, Access::read_write},
    {OpAtomicFMaxEXT, 0, Access::read_write},

    {OpArrayLength, 0, Access::none},
    {OpPtrEqual, 0, Access::none},
    {OpPtrEqual, 1, Access::none},
    {OpPtrNotEqual, 0, Access::none},
    {OpPtrNotEqual, 1, Access::none},
    {OpPtrDiff, 0, Access::none},
    {OpPtrDiff, 1, Access::none},
});

std::optional<Access> access_by_extended(const Module& module, const Instruction& instruction) {
  const std::string set = module.definition(instruction.operands[0]).text(0);
  if (set.starts_with("NonSemantic.")) return Access::none;
  const std::uint32_t number = instruction.operands[1];
  // Each stores the second part of its result.
  if (set == "GLSL.std.450" && (number == GLSLstd450Modf || number == GLSLstd450Frexp)) {
    return Access::write;
  }
  return std::nullopt;
}

/// Empty if it is not known.
std::optional<Access> access_by(const Module& module, const Instruction& user, std::size_t index) {
  if (user.op == OpExtInst) return access_by_extended(module, user);
  for (const Rule& rule : kRules) {
    if (rule.op == user.op && rule.index == index) return rule.access;
  }
  return std::nullopt;
}

Id parameter_of(const Module& module, Id function, std::size_t index) {
  const auto is_parameter = [](const Instruction& each) { return each.op == OpFunctionParameter; };
  auto parameters = module.body(function) | std::views::filter(is_parameter);
  return std::ranges::next(parameters.begin(), static_cast<std::ptrdiff_t>(index))->result;
}

}  // namespace

bool promises(const Module& module, const Instruction& variable, spv::Decoration decoration) {
  const Instruction& type = element_type_of(module, variable);
  const auto on_member = [&](std::uint32_t i) { return module.has({type.result, i}, decoration); };
  const auto members = std::views::iota(0U, static_cast<std::uint32_t>(type.operands.size()));
  return module.has({variable.result}, decoration) ||
         (type.op == OpTypeStruct && std::ranges::all_of(members, on_member));
}

bool writes_through_address(const Module& module, const Instruction& instruction) {
  for (std::size_t index = 0; index < instruction.ids.size(); ++index) {
    const Id type = module.definition(instruction.ids[index]).type;
    if (type != 0 && is_address(module.definition(type)) &&
        writes(access_by(module, instruction, index).value_or(Access::none))) {
      return true;
    }
  }
  return false;
}

bool is_address(const Instruction& type) {
  return (type.op == OpTypePointer || type.op == OpTypeUntypedPointerKHR) &&
         type.as<spv::StorageClass>(0) == spv::StorageClass::PhysicalStorageBuffer;
}

Accesses::Accesses(const Module& module, const std::set<Id>& reached) : module_(module) {
  for (const Id id : reached) {
    for (const Instruction& user : module.body(id)) {
      for (std::size_t i = 0; i < user.ids.size(); ++i) uses_[user.ids[i]].push_back({&user, i});
    }
  }
}

/// The id that a use makes point into the same variable, or zero.
Id Accesses::pointer_made_by(const Use& use) const {
  switch (use.user->op) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
    case OpCopyObject:
    case OpSelect:
    case OpPhi: return use.user->result;
    case OpFunctionCall: return parameter_of(module_, use.user->ids[0], use.index - 1);
    default: return 0;
  }
}

Effects Accesses::of(Id variable) const {
  Effects effects;
  std::set<Id> pointers{variable};
  for (std::vector<Id> pending{variable}; !pending.empty();) {
    const auto uses = uses_.find(pending.back());
    pending.pop_back();
    if (uses == uses_.end()) continue;
    for (const Use& use : uses->second) {
      if (const Id pointer = pointer_made_by(use); pointer != 0) {
        if (pointers.insert(pointer).second) pending.push_back(pointer);
      } else if (const auto access = access_by(module_, *use.user, use.index)) {
        effects.seen = combined(effects.seen, *access);
      } else {
        effects.escapes = true;
      }
    }
  }
  return effects;
}

}  // namespace halyard::compiler::spirv
