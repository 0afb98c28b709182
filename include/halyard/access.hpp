#pragma once

#include <cstdint>

/// Read and write access to memory.
namespace halyard {

/// How memory is accessed. Two accesses to the same bytes are ordered unless both only read.
enum class Access : std::uint8_t { none = 0, read = 1, write = 2, read_write = 3 };

/// Whether `access` includes reading.
constexpr bool reads(Access access) {
  return access == Access::read || access == Access::read_write;
}
/// Whether `access` includes writing.
constexpr bool writes(Access access) {
  return access == Access::write || access == Access::read_write;
}

}  // namespace halyard
