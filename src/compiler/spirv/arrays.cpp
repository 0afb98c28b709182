#include "compiler/spirv/arrays.hpp"

#include <map>
#include <set>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

/// Adds up the sizes of variables.
class Tally {
 public:
  Tally(const Module& module, const Sizes& sizes) : module_(module), sizes_(sizes) {}

  void add(const Instruction& variable) { add(module_.pointee(variable), 1, {}); }

  std::vector<MemoryTerm> terms() const {
    std::vector<MemoryTerm> terms;
    terms.reserve(bytes_.size());
    for (const auto& [lengths, bytes] : bytes_) terms.push_back({bytes, lengths});
    return terms;
  }

 private:
  /// As many values of a type as `count` times each of `lengths`.
  void add(const Instruction& type, std::uint64_t count, std::vector<Size> lengths) {
    if (type.op == spv::Op::OpTypeStruct) {
      for (const Id member : type.operands) add(module_.definition(member), count, lengths);
    } else if (const std::uint32_t size = scalar_size(type); size != 0) {
      std::uint64_t& bytes = bytes_[lengths];
      bytes = saturating_add(bytes, saturating_multiply(count, size));
    } else if (const std::uint64_t parts = part_count(type, sizes_); parts != 0) {
      add(module_.definition(type.operands[0]), saturating_multiply(count, parts), lengths);
    } else if (type.op == spv::Op::OpTypeArray) {
      lengths.push_back(sizes_.of(type.operands[1]).value_or(Size{}));
      add(module_.definition(type.operands[0]), count, lengths);
    }
  }

  const Module& module_;
  const Sizes& sizes_;
  std::map<std::vector<Size>, std::uint64_t> bytes_;  ///< By the lengths that multiply them.
};

}  // namespace

Result<std::vector<Size>> reflect_array_lengths(const Module& module, const Sizes& sizes) {
  std::set<Size> lengths;
  for (const Instruction& array : module.all(spv::Op::OpTypeArray)) {
    if (sizes.fixed(array.operands[1])) continue;
    const auto length = sizes.of(array.operands[1]);
    if (!length) {
      return failure(ErrorCode::unsupported,
                     "an array's length is an expression other than 32-bit integer arithmetic");
    }
    lengths.insert(*length);
  }
  return std::vector(lengths.begin(), lengths.end());
}

std::vector<MemoryTerm> reflect_workgroup_memory(const Module& module, const Sizes& sizes,
                                                 const Usage& usage) {
  Tally tally(module, sizes);
  for (const Variable& variable : usage.variables) {
    if (variable.storage() != spv::StorageClass::Workgroup || !variable.is_used) continue;
    tally.add(*variable.declaration);
    // Where there are workgroup blocks, all variables are blocks, and all share one memory.
    if (module.has({module.pointee(*variable.declaration).result}, spv::Decoration::Block)) break;
  }
  return tally.terms();
}

std::vector<MemoryTerm> reflect_task_payload(const Module& module, const Sizes& sizes,
                                             const Usage& usage) {
  Tally tally(module, sizes);
  for (const Variable& variable : usage.variables) {
    if (variable.storage() == spv::StorageClass::TaskPayloadWorkgroupEXT && variable.is_used) {
      tally.add(*variable.declaration);
    }
  }
  return tally.terms();
}

std::vector<MemoryTerm> reflect_private_memory(const Module& module, const Sizes& sizes,
                                               const Usage& usage) {
  Tally tally(module, sizes);
  for (const Variable& variable : usage.variables) {
    if (variable.storage() == spv::StorageClass::Private && variable.is_used) {
      tally.add(*variable.declaration);
    }
  }
  for (const Id function : usage.functions) {
    for (const Instruction& instruction : module.body(function)) {
      if (instruction.op == spv::Op::OpVariable) tally.add(instruction);
    }
  }
  std::vector<MemoryTerm> terms = tally.terms();
  std::erase_if(terms, [](const MemoryTerm& term) { return term.lengths.empty(); });
  return terms;
}

}  // namespace halyard::compiler::spirv
