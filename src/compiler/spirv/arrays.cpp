#include "compiler/spirv/arrays.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

/// An amount of memory, which may depend on constants.
struct Amount {
  std::map<std::vector<Size>, std::uint64_t> bytes{};  ///< By the lengths that multiply them.
  std::uint64_t alignment = 1;

  void add(const std::vector<Size>& lengths, std::uint64_t more) {
    std::uint64_t& sum = bytes[lengths];
    sum = saturating_add(sum, more);
  }
  void add(const Amount& other) {
    for (const auto& [lengths, more] : other.bytes) add(lengths, more);
    alignment = std::max(alignment, other.alignment);
  }
  std::vector<MemoryTerm> terms() const {
    std::vector<MemoryTerm> terms;
    terms.reserve(bytes.size());
    for (const auto& [lengths, each] : bytes) terms.push_back({each, lengths});
    return terms;
  }
};

/// Makes each term a multiple of `alignment`, whatever the constants.
Amount padded_to(const Amount& amount, std::uint64_t alignment) {
  Amount padded{.alignment = std::max(amount.alignment, alignment)};
  for (const auto& [lengths, bytes] : amount.bytes) {
    if (lengths.empty()) {
      padded.add({}, saturating_add(bytes, (alignment - (bytes % alignment)) % alignment));
      continue;
    }
    // So many elements at a time fill a whole number of alignments.
    const auto batch = static_cast<std::uint32_t>(alignment / std::gcd(bytes, alignment));
    std::vector<Size> batches = lengths;
    batches.back() = divided_up(lengths.back(), batch);
    padded.add(batches, saturating_multiply(bytes, batch));
  }
  return padded;
}

enum class Padding : bool { none, std430 };

class Measurer {
 public:
  Measurer(const Module& module, const Sizes& sizes, Padding padding)
      : module_(module), sizes_(sizes), pads_(padding == Padding::std430) {}

  /// Drivers put variables in any order, so each is padded to the largest alignment among them.
  std::vector<MemoryTerm> of_variables(std::span<const Instruction* const> variables) const {
    std::vector<Amount> amounts;
    Amount sum;
    for (const Instruction* variable : variables) {
      const Amount& amount = amounts.emplace_back(of(module_.pointee(*variable)));
      sum.alignment = std::max(sum.alignment, amount.alignment);
    }
    for (const Amount& amount : amounts) sum.add(padded_to(amount, sum.alignment));
    return sum.terms();
  }

 private:
  Amount of(const Instruction& type) const {
    Amount whole;
    if (const std::uint32_t size = scalar_size(type); size != 0) {
      return {{{{}, size}}, pads_ ? size : 1};
    }
    if (type.op == spv::Op::OpTypeStruct) {
      for (const Id id : type.operands) {
        const Amount member = of(module_.definition(id));
        whole = padded_to(whole, member.alignment);
        whole.add(member);
      }
      return padded_to(whole, whole.alignment);
    }
    const std::uint64_t count = part_count(type, sizes_);
    if (count == 0 && type.op != spv::Op::OpTypeArray) return whole;

    const Amount part = of(module_.definition(type.operands[0]));
    const bool is_padded_vector = pads_ && type.op == spv::Op::OpTypeVector;
    whole.alignment = part.alignment * (is_padded_vector ? std::bit_ceil(count) : 1);
    const Amount stride = padded_to(part, part.alignment);
    for (const auto& [inner, bytes] : stride.bytes) {
      std::vector<Size> lengths = inner;
      if (count == 0) lengths.insert(lengths.begin(), sizes_.of(type.operands[1]).value_or(Size{}));
      whole.add(lengths, saturating_multiply(bytes, std::max<std::uint64_t>(count, 1)));
    }
    return whole;
  }

  const Module& module_;
  const Sizes& sizes_;
  bool pads_;
};

std::vector<const Instruction*> used_in(const Usage& usage, spv::StorageClass storage) {
  std::vector<const Instruction*> variables;
  for (const Variable& variable : usage.variables) {
    if (variable.storage() == storage && variable.is_used)
      variables.push_back(variable.declaration);
  }
  return variables;
}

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
  auto variables = used_in(usage, spv::StorageClass::Workgroup);
  // Where there are workgroup blocks, all variables are blocks, and all share one memory.
  if (!variables.empty() &&
      module.has({module.pointee(*variables.front()).result}, spv::Decoration::Block)) {
    variables.resize(1);
  }
  return Measurer(module, sizes, Padding::std430).of_variables(variables);
}

std::vector<MemoryTerm> reflect_task_payload(const Module& module, const Sizes& sizes,
                                             const Usage& usage) {
  return Measurer(module, sizes, Padding::std430)
      .of_variables(used_in(usage, spv::StorageClass::TaskPayloadWorkgroupEXT));
}

std::vector<MemoryTerm> reflect_private_memory(const Module& module, const Sizes& sizes,
                                               const Usage& usage) {
  auto variables = used_in(usage, spv::StorageClass::Private);
  for (const Id function : usage.functions) {
    for (const Instruction& instruction : module.body(function)) {
      if (instruction.op == spv::Op::OpVariable) variables.push_back(&instruction);
    }
  }
  std::vector<MemoryTerm> terms = Measurer(module, sizes, Padding::none).of_variables(variables);
  std::erase_if(terms, [](const MemoryTerm& term) { return term.lengths.empty(); });
  return terms;
}

}  // namespace halyard::compiler::spirv
