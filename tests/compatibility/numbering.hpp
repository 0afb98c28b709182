#pragma once

#include <initializer_list>

namespace compatibility {

/// Whether each is one more than the one before.
template <class Enum>
constexpr bool count_from(int first, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    if (static_cast<int>(value) != first++) return false;
  }
  return true;
}

/// Whether each is twice the one before.
template <class Enum>
constexpr bool are_bits_from(int first, std::initializer_list<Enum> values) {
  for (const Enum value : values) {
    if (static_cast<int>(value) != first) return false;
    first *= 2;
  }
  return true;
}

}  // namespace compatibility
