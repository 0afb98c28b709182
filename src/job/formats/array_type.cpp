#include "job/formats/array_type.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "job/input/failure.hpp"
#include "job/input/input_limits.hpp"

namespace halyard::jobs {

std::uint64_t ArrayType::size() const {
  if (shape.size() > kMaxDimensions) {
    throw bad_input(
        fmt::format("{} dimensions are over NumPy's limit of {}", shape.size(), kMaxDimensions));
  }
  constexpr std::uint64_t kMaxSize = std::numeric_limits<std::int64_t>::max();
  std::uint64_t bytes = dtype.size;
  for (const std::uint64_t extent : shape) {
    if (extent != 0 && bytes > kMaxSize / extent) {
      throw bad_input(fmt::format("{} is too large: its size in bytes overflows", to_string()));
    }
    bytes *= extent;
  }
  return bytes;
}

std::string ArrayType::to_string() const {
  return fmt::format("{} [{}]", dtype.name, fmt::join(shape, ", "));
}

ArrayLayout ArrayType::layout() const {
  // No shader has a type as wide as a long double, so the widest that there is stands for it.
  const ScalarType scalar =
      dtype.scalar.value_or(dtype.code == "c8" ? ScalarType::float32 : ScalarType::float64);
  return {.fields = {{.type = scalar}}, .element_size = dtype.size, .shape = shape};
}

std::vector<std::string_view> types_in(const Block& block) {
  std::vector<std::string_view> names;
  for (const BlockField& field : block.fields) {
    const std::string_view name = halyard::to_string(field.type);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

}  // namespace halyard::jobs
