#include "array_type.hpp"

#include <fmt/ranges.h>

#include <limits>

#include "failure.hpp"
#include "input_limits.hpp"

namespace halyard::cli {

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

}  // namespace halyard::cli
