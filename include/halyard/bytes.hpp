#pragma once

#include <cstddef>
#include <ranges>
#include <span>
#include <type_traits>

/// Views of host memory as bytes.
namespace halyard {

/// Borrowed bytes. A call copies the bytes it needs before it returns, as it does labels, Lists and
/// every other part of an options struct. The few calls that keep a pointer say so.
using Bytes = std::span<const std::byte>;

/// Views a contiguous container's elements, or one trivially copyable value, as bytes.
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

/// Like bytes_of, but the bytes can be written.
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
