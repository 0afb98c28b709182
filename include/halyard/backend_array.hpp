#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>

#include "halyard/backend.h"

/// Helpers for HalyardArray, for backends written in C++.
namespace halyard::abi {

/// Views a contiguous container as a HalyardArray, without copying it.
template <std::ranges::contiguous_range Container>
HalyardArray array_of(const Container& items) {
  return {static_cast<const void*>(std::ranges::data(items)),
          static_cast<std::uint32_t>(std::ranges::size(items)),
          // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
          sizeof(std::ranges::range_value_t<Container>)};
}

/// A typed view of a HalyardArray whose items are at least as large as `T`.
template <class T>
class Items {
 public:
  /// Steps through the items by the array's stride.
  class Iterator {
   public:
    /// Starts at the item that `at` points to.
    Iterator(const std::byte* at, std::uint32_t stride) : at_(at), stride_(stride) {}
    const T& operator*() const { return *reinterpret_cast<const T*>(at_); }  ///< The current item.
    /// Moves to the next item.
    Iterator& operator++() {
      at_ += stride_;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const std::byte* at_;
    std::uint32_t stride_;
  };

  Items(HalyardArray array) : array_(array) {}  ///< Borrows the array's items.

  std::uint32_t size() const { return array_.count; }                    ///< The number of items.
  const T& operator[](std::uint32_t index) const { return *at(index); }  ///< Unchecked access.
  Iterator begin() const { return at(0); }                               ///< The first item.
  Iterator end() const { return at(array_.count); }  ///< One past the last item.
  /// The items in `span`.
  Items slice(HalyardSpan span) const {
    return HalyardArray{address(span.first), span.count, array_.stride};
  }

 private:
  const std::byte* address(std::uint32_t index) const {
    return static_cast<const std::byte*>(array_.data) + (std::size_t{index} * array_.stride);
  }
  Iterator at(std::uint32_t index) const { return {address(index), array_.stride}; }

  HalyardArray array_;
};

}  // namespace halyard::abi
