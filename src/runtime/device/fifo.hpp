#pragma once

#include <array>
#include <cstddef>
#include <utility>

namespace halyard::detail {

/// A queue of bounded length that never allocates. Index 0 is the oldest item.
template <class T, std::size_t Capacity>
class Fifo {
 public:
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }

  T& operator[](std::size_t index) { return items_[(first_ + index) % Capacity]; }
  T& front() { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }

  void push(T item) { (*this)[size_++] = std::move(item); }
  void pop() {
    front() = {};
    first_ = (first_ + 1) % Capacity;
    --size_;
  }

 private:
  std::array<T, Capacity> items_{};
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace halyard::detail
