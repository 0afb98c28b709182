#include "compiler/spirv/blocks.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include <spirv/unified1/GLSL.std.450.h>

#include "bundle/limits.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using enum spv::Op;

/// False if the block cannot be described.
bool add_fields(const Module& module, const Sizes& sizes, const LaidOut& value,
                std::vector<Repeat> repeats, std::vector<BlockField>& fields) {
  const Instruction& type = *value.type;
  const std::uint64_t count = part_count(type, sizes);
  switch (type.op) {
    case OpTypeStruct:
      return std::ranges::all_of(std::views::iota(std::uint64_t{0}, count), [&](std::uint64_t i) {
        return add_fields(module, sizes, part(module, value, i), repeats, fields);
      });
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypeMatrix:
    case OpTypeVector:
      if (const std::uint64_t stride = part(module, value, 1).offset - value.offset;
          stride != 0 && count != 1) {
        repeats.push_back({stride, count});
      }
      return add_fields(module, sizes, part(module, value, 0), std::move(repeats), fields);
    default: break;
  }
  const auto scalar = scalar_type(type);
  if (!scalar || fields.size() == bundle::kMaxBlockFields) return false;
  // A row-major matrix's components are further apart than its columns.
  std::ranges::stable_sort(repeats, std::greater(), &Repeat::stride);
  fields.push_back({*scalar, value.offset, std::move(repeats)});
  return true;
}

/// Groups the ids that the same bits pass through unchanged, whatever the path.
class Flows {
 public:
  explicit Flows(const Module& module) : module_(module) {}

  void follow(const Instruction& it, Id function) {
    switch (it.op) {
      case OpAccessChain:
      case OpInBoundsAccessChain:
      case OpPtrAccessChain:
      case OpLoad:
      case OpAtomicLoad:
      case OpVectorExtractDynamic: return join(it.result, it.ids[0]);
      case OpStore:
      case OpCopyMemory: return join(it.ids[0], it.ids[1]);
      case OpAtomicStore: return join(it.ids[0], it.ids.back());
      case OpReturnValue: return join(function, it.ids[0]);
      case OpSelect: return join_all(it.result, std::span(it.ids).subspan(1));
      case OpFunctionCall: return follow_call(it);
      case OpBitcast:
        if (!changes_kind(it)) join(it.result, it.ids[0]);
        return;
      case OpAtomicExchange:
      case OpAtomicCompareExchange:
      case OpAtomicAnd:
      case OpAtomicOr:
      case OpAtomicSMin:
      case OpAtomicUMin:
      case OpAtomicSMax:
      case OpAtomicUMax:
      case OpBitwiseOr:
      case OpCompositeConstruct:
      case OpCompositeExtract:
      case OpCompositeInsert:
      case OpCopyLogical:
      case OpCopyObject:
      case OpVectorShuffle: return join_all(it.result, it.ids);
      case OpPhi:
        for (std::size_t i = 0; i < it.ids.size(); i += 2) join(it.result, it.ids[i]);
        return;
      default: return;
    }
  }

  bool reinterprets(const Instruction& it) const {
    return it.op == OpBitcast && kind_of(it.result).first != kind_of(it.ids[0]).first;
  }

  bool packs(const Instruction& it) const {
    switch (it.op) {
      case OpBitcast: return changes_kind(it);
      case OpBitwiseAnd: {
        const Instruction& mask = module_.definition(it.ids[1]);
        return mask.op == OpConstant && mask.operands[0] == UINT8_MAX;
      }
      case OpBitFieldInsert:
      case OpBitFieldSExtract:
      case OpBitFieldUExtract:
      case OpShiftLeftLogical:
      case OpShiftRightArithmetic:
      case OpShiftRightLogical: return true;
      case OpExtInst:
        return module_.definition(it.operands[0]).text(0) == "GLSL.std.450" &&
               it.operands[1] >= GLSLstd450PackSnorm4x8 &&
               it.operands[1] <= GLSLstd450UnpackDouble2x32;
      default: return false;
    }
  }

  Id group_of(Id id) {
    Id root = id;
    for (auto up = parents_.find(root); up != parents_.end(); up = parents_.find(root)) {
      root = up->second;
    }
    while (id != root) id = std::exchange(parents_[id], root);
    return root;
  }

 private:
  /// Whether its components are integers or floats, and their size.
  std::pair<spv::Op, std::uint32_t> kind_of(Id value) const {
    const Instruction* type = &module_.type_of(value);
    if (type->op == OpTypeVector) type = &module_.definition(type->operands[0]);
    return {type->op, scalar_size(*type)};
  }

  /// Between a signed and an unsigned integer, a bit-cast is an ordinary conversion.
  bool changes_kind(const Instruction& cast) const {
    return kind_of(cast.result) != kind_of(cast.ids[0]);
  }

  void follow_call(const Instruction& call) {
    join(call.result, call.ids[0]);
    std::size_t argument = 1;
    for (const Instruction& it : module_.body(call.ids[0])) {
      if (argument == call.ids.size()) break;
      if (it.op == OpFunctionParameter) join(it.result, call.ids[argument++]);
    }
  }

  /// A constant would join everything that it is stored in.
  void join(Id a, Id b) {
    switch (module_.definition(b).op) {
      case OpConstant:
      case OpConstantComposite:
      case OpConstantNull:
      case OpSpecConstant:
      case OpUndef: return;
      default: break;
    }
    if (const Id from = group_of(b), to = group_of(a); from != to) parents_[from] = to;
  }
  void join_all(Id result, std::span<const Id> operands) {
    for (const Id operand : operands) join(result, operand);
  }

  const Module& module_;
  std::unordered_map<Id, Id> parents_;
};

}  // namespace

std::vector<BlockField> fields_of(const Module& module, const Sizes& sizes,
                                  const Instruction& block) {
  std::vector<BlockField> fields;
  if (!add_fields(module, sizes, {&block}, {}, fields)) fields.clear();
  return fields;
}

BitUses find_bit_uses(const Module& module, const Usage& usage) {
  Flows flows(module);
  for (const Id function : usage.functions) {
    for (const Instruction& it : module.body(function)) flows.follow(it, function);
  }
  const auto variables_reaching = [&](bool (Flows::*is_one)(const Instruction&) const) {
    std::set<Id> groups;
    for (const Id function : usage.functions) {
      for (const Instruction& it : module.body(function)) {
        if (!(flows.*is_one)(it)) continue;
        groups.insert(flows.group_of(it.result));
        groups.insert(flows.group_of(it.op == OpExtInst ? it.ids.back() : it.ids[0]));
      }
    }
    std::set<Id> variables;
    for (const Variable& variable : usage.variables) {
      if (groups.contains(flows.group_of(variable.id()))) variables.insert(variable.id());
    }
    return variables;
  };
  return {variables_reaching(&Flows::reinterprets), variables_reaching(&Flows::packs)};
}

}  // namespace halyard::compiler::spirv
