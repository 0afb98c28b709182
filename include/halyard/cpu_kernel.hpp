#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "halyard/cpu_kernel.h"

/// Typed access to a dispatch, for CPU kernels in C++. Indices are positions in the entry point's
/// lists, which `halyard inspect` shows. They are not checked.
namespace halyard::cpu {

/// A binding's memory, as an array of `T`.
template <class T>
std::span<T> binding(const HalyardCpuDispatch* dispatch, std::size_t index) {
  const HalyardCpuBinding& bound = dispatch->bindings[index];
  return {static_cast<T*>(bound.data), static_cast<std::size_t>(bound.size / sizeof(T))};
}

/// The value of a specialisation constant.
template <class T>
T constant(const HalyardCpuDispatch* dispatch, std::size_t index) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t) && std::endian::native == std::endian::little);
  T value;
  std::memcpy(&value, &dispatch->constants[index], sizeof value);
  return value;
}

/// The push constants, as a scalar or as a struct with the same layout.
template <class T>
const T& push(const HalyardCpuDispatch* dispatch) {
  static_assert(alignof(T) <= 8);
  return *static_cast<const T*>(dispatch->push);
}

/// Converts a linear workgroup index to x, y and z.
inline std::array<std::uint32_t, 3> group_id(const HalyardCpuDispatch* dispatch,
                                             std::uint64_t group) {
  const std::uint64_t row = group / dispatch->groups[0];
  return {static_cast<std::uint32_t>(group % dispatch->groups[0]),
          static_cast<std::uint32_t>(row % dispatch->groups[1]),
          static_cast<std::uint32_t>(row / dispatch->groups[1])};
}

}  // namespace halyard::cpu
