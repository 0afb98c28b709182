#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/errors.hpp"
#include "base/webgpu.hpp"
#include "halyard/format.hpp"
#include "halyard/render_state.hpp"
#include "halyard/texture.hpp"

/// WebGPU's enumerators as Halyard's. Each conversion refuses a value that the header lacks.
namespace halyard::webgpu {

/// `values` are for the enumerators from 1 on. Zero, which is "undefined", gives `usual`.
template <class To, std::size_t N>
To convert(std::string_view what, auto value, To usual, const std::array<To, N>& values) {
  const auto number = static_cast<std::uint32_t>(value);
  require(number <= N, "{} has the unknown value {:#x}", what, number);
  return number == 0 ? usual : values[number - 1];
}

/// For an enum that Halyard has in the same order, from its first enumerator to `last`.
template <class To>
To convert_in_order(std::string_view what, auto value, To usual, To last) {
  const auto number = static_cast<std::uint32_t>(value);
  require(number <= std::to_underlying(last) + 1U, "{} has the unknown value {:#x}", what, number);
  return number == 0 ? usual : static_cast<To>(number - 1);
}

inline void require_flags(std::string_view what, WGPUFlags flags, WGPUFlags known) {
  require((flags & ~known) == 0, "{} has the unknown flags {:#x}", what, flags & ~known);
}

inline Compare compare_of(std::string_view what, WGPUCompareFunction function) {
  return convert_in_order(what, function, Compare::always, Compare::always);
}

inline Dimension dimension_of(WGPUTextureViewDimension dimension, Dimension usual) {
  using enum Dimension;
  return convert("the view dimension", dimension, usual,
                 std::array{d1, d2, d2_array, cube, cube_array, d3});
}

inline Aspect aspect_of(WGPUTextureAspect aspect) {
  using enum Aspect;
  return convert("the aspect", aspect, all, std::array{all, stencil, depth});
}

/// In bytes, or zero for "undefined".
inline std::uint32_t index_size_of(WGPUIndexFormat format) {
  return convert("the index format", format, 0U, std::array{2U, 4U});
}

}  // namespace halyard::webgpu
