#include "compiler/spirv/matrices.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using Mask = spv::CooperativeMatrixOperandsMask;

static_assert(std::to_underlying(spv::Scope::Subgroup) == MatrixType::kSubgroupScope);
static_assert(std::to_underlying(spv::CooperativeMatrixUse::MatrixAccumulatorKHR) ==
              std::to_underlying(MatrixRole::accumulator));

/// The operands of OpTypeCooperativeMatrixKHR.
enum MatrixOperand : std::uint8_t { kComponent, kScope, kRowCount, kColumnCount, kRole };

/// For a, b, c and the result.
constexpr std::array kSigned{Mask::MatrixASignedComponentsKHR, Mask::MatrixBSignedComponentsKHR,
                             Mask::MatrixCSignedComponentsKHR,
                             Mask::MatrixResultSignedComponentsKHR};

/// The instruction says which integers are signed, whatever their types do.
ScalarType with_sign(ScalarType type, bool is_signed) {
  using enum ScalarType;
  for (const auto& [with, without] : {std::pair{int8, uint8}, std::pair{int16, uint16},
                                      std::pair{int32, uint32}, std::pair{int64, uint64}}) {
    if (type == with || type == without) return is_signed ? with : without;
  }
  return type;
}

/// Those of bfloat16 and the like are left out: they need capabilities that no device reports.
Result<std::map<Id, MatrixType>> find_types(const Module& module, const Sizes& sizes) {
  std::map<Id, MatrixType> types;
  for (const Instruction& type : module.all(spv::Op::OpTypeCooperativeMatrixKHR)) {
    const auto component = scalar_type(module.definition(type.operands[kComponent]));
    if (!component) continue;
    const auto scope = sizes.of(type.operands[kScope]);
    const auto rows = sizes.of(type.operands[kRowCount]);
    const auto columns = sizes.of(type.operands[kColumnCount]);
    if (!scope || !rows || !columns) {
      return failure(ErrorCode::unsupported,
                     "a cooperative matrix's size is an expression other than 32-bit integer "
                     "arithmetic");
    }
    const auto use = sizes.of(type.operands[kRole]);
    if (!use || !use->steps.empty() || use->fixed > std::to_underlying(MatrixRole::accumulator)) {
      return failure(ErrorCode::unsupported,
                     "a cooperative matrix's use is not fixed as A, B or the accumulator");
    }
    types[type.result] = {static_cast<MatrixRole>(use->fixed), *component, *rows, *columns, *scope};
  }
  return types;
}

}  // namespace

Result<std::vector<MatrixUse>> reflect_matrices(const Module& module, const Sizes& sizes) {
  const auto types = find_types(module, sizes);
  if (!types) return std::unexpected(types.error());

  std::set<MatrixUse> products;
  std::set<Id> multiplied;
  for (const Instruction& product : module.all(spv::Op::OpCooperativeMatrixMulAddKHR)) {
    const auto type_of = [&](std::size_t at) { return module.definition(product.ids[at]).type; };
    const std::array ids{type_of(0), type_of(1), type_of(2), product.type};
    if (!std::ranges::all_of(ids, [&](Id id) { return types->contains(id); })) continue;
    const std::uint32_t flags = product.operands.size() > 3 ? product.operands[3] : 0;
    const auto has = [&](Mask flag) { return (flags & std::to_underlying(flag)) != 0; };
    MatrixUse use{.saturates = has(Mask::SaturatingAccumulationKHR)};
    for (std::size_t at = 0; at < ids.size(); ++at) {
      MatrixType& type = use.types.emplace_back(types->at(ids[at]));
      type.component = with_sign(type.component, has(kSigned[at]));
      multiplied.insert(ids[at]);
    }
    products.insert(std::move(use));
  }

  std::vector<MatrixUse> uses(products.begin(), products.end());
  for (const auto& [id, type] : *types) {
    if (!multiplied.contains(id)) uses.push_back({.types = {type}});
  }
  return uses;
}

}  // namespace halyard::compiler::spirv
