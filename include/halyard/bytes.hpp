#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>

namespace halyard {

/// Borrowed bytes. A call copies what it needs of them before it returns, as it does of a label, a
/// List and any other part of a descriptor. The few that keep a pointer say so.
using Bytes = std::span<const std::byte>;

/// The bytes of a contiguous container's elements, or of one plain value.
template <class T>
Bytes bytes_of(const T& value) {
  if constexpr (std::ranges::contiguous_range<T>) {
    static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<T>>);
    return std::as_bytes(std::span(value));
  } else {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    return std::as_bytes(std::span(&value, 1));
  }
}

/// As bytes_of, for a destination.
template <class T>
  requires(!std::is_const_v<T>)
std::span<std::byte> writable_bytes_of(T& value) {
  if constexpr (std::ranges::contiguous_range<T>) {
    static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<T>>);
    return std::as_writable_bytes(std::span(value));
  } else {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
    return std::as_writable_bytes(std::span(&value, 1));
  }
}

}  // namespace halyard
