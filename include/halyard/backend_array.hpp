#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>

#include "halyard/backend.h"

/// HalyardArray for backends written in C++.
namespace halyard::abi {

/// Lends a contiguous container across the ABI.
template <std::ranges::contiguous_range Container>
HalyardArray array_of(const Container& items) {
  return {static_cast<const void*>(std::ranges::data(items)),
          static_cast<std::uint32_t>(std::ranges::size(items)),
          // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
          sizeof(std::ranges::range_value_t<Container>)};
}

/// Reads a HalyardArray whose items are at least as large as T.
template <class T>
class Items {
 public:
  class Iterator {
   public:
    Iterator(const std::byte* at, std::uint32_t stride) : at_(at), stride_(stride) {}
    const T& operator*() const { return *reinterpret_cast<const T*>(at_); }
    Iterator& operator++() {
      at_ += stride_;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const std::byte* at_;
    std::uint32_t stride_;
  };

  Items(HalyardArray array) : array_(array) {}

  std::uint32_t size() const { return array_.count; }
  const T& operator[](std::uint32_t index) const { return *at(index); }
  Iterator begin() const { return at(0); }
  Iterator end() const { return at(array_.count); }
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
