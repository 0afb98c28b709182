#include "runtime/rules/matrix_rules.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "halyard/capability.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/rules/linking.hpp"

namespace halyard::detail {
namespace {

/// A MatrixType under some constants. A size that they leave undefined is zero.
struct Matrix {
  MatrixRole role{};
  ScalarType component{};
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint32_t scope = MatrixType::kSubgroupScope;

  bool operator==(const Matrix&) const = default;
};

std::array<Matrix, 4> matrices_of(const MatrixShape& shape) {
  return {{{MatrixRole::a, shape.a, shape.m, shape.k},
           {MatrixRole::b, shape.b, shape.k, shape.n},
           {MatrixRole::accumulator, shape.c, shape.m, shape.n},
           {MatrixRole::accumulator, shape.result, shape.m, shape.n}}};
}

/// Only a multiply-add gives integers a sign.
bool is_same_but_for_sign(Matrix one, const Matrix& other) {
  const auto bits = [](ScalarType it) {
    return std::pair(size_of(it), numeric_of(it) == Numeric::floating);
  };
  return bits(std::exchange(one.component, other.component)) == bits(other.component) &&
         one == other;
}

bool fits(std::span<const Matrix> used, bool saturates, const MatrixShape& shape) {
  const auto offered = matrices_of(shape);
  if (used.size() > 1) return saturates == shape.saturates && std::ranges::equal(used, offered);
  return std::ranges::any_of(offered,
                             [&](const Matrix& it) { return is_same_but_for_sign(used[0], it); });
}

std::string describe_matrices(std::span<const Matrix> used, bool saturates) {
  constexpr std::array kRoles{"A", "B", "accumulator"};
  const Matrix& first = used.front();
  const char* const scope =
      first.scope == MatrixType::kSubgroupScope ? "" : " with a scope other than the subgroup";
  if (used.size() == 1) {
    return join({"the cooperative matrix ", first.rows, "x", first.columns, " ",
                 to_string(first.component), " as ", kRoles[std::to_underlying(first.role)],
                 scope});
  }
  const MatrixShape shape{first.rows,        used[1].columns,   first.columns,     first.component,
                          used[1].component, used[2].component, used[3].component, saturates};
  return join({"the cooperative matrix shape ", to_string(shape), scope,
               std::ranges::equal(used, matrices_of(shape)) || *scope != 0
                   ? ""
                   : " from matrices whose sizes disagree"});
}

}  // namespace

bool uses_matrices(const Variant& variant) {
  return std::ranges::count(variant.capabilities, capability::cooperative_matrix) != 0;
}

std::vector<std::string> missing_shapes(const Variant& variant,
                                        std::span<const bundle::ConstantValue> constants,
                                        const DeviceInfo& device) {
  std::vector<std::string> missing;
  if (device.matrix_shapes.empty()) return missing;  // Its backend does not say.
  const auto value = [&](const Size& size) {
    return bundle::evaluate(size, constants).value_or(0);
  };
  for (const MatrixUse& use : variant.matrices) {
    std::vector<Matrix> used;
    used.reserve(use.types.size());
    for (const MatrixType& it : use.types) {
      used.push_back({it.role, it.component, value(it.rows), value(it.columns), value(it.scope)});
    }
    const auto offers_it = [&](const MatrixShape& it) { return fits(used, use.saturates, it); };
    if (std::ranges::none_of(device.matrix_shapes, offers_it)) {
      missing.push_back(describe_matrices(used, use.saturates));
    }
  }
  return missing;
}

}  // namespace halyard::detail
