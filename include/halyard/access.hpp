#pragma once

#include <cstdint>

namespace halyard {

/// What is done to memory. Two uses of the same bytes are ordered unless both only read.
enum class Access : std::uint8_t { none = 0, read = 1, write = 2, read_write = 3 };

constexpr bool reads(Access access) {
  return access == Access::read || access == Access::read_write;
}
constexpr bool writes(Access access) {
  return access == Access::write || access == Access::read_write;
}

}  // namespace halyard
