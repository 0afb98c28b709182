#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

/// The list type that options structs and slot bindings use.
namespace halyard {

/// A read-only list that normally needs no allocation.
template <class T>
class List {
 public:
  static constexpr std::size_t kInline = 8;

  List() {}  // NOLINT(modernize-use-equals-default): the union makes the default one deleted
  /// Copies the items, so the List may be stored. More than `kInline` items go on the heap.
  List(std::initializer_list<T> items) { keep(items); }
  /// Borrows the container's items, as a span does.
  template <std::ranges::contiguous_range Container>
    requires(std::same_as<std::ranges::range_value_t<Container>, T> &&
             std::ranges::borrowed_range<Container> &&
             !std::same_as<std::remove_cvref_t<Container>, List>)
  List(Container&& items) : items_(items) {}

  List(const List& other) { assign(other); }
  List& operator=(const List& other) {
    if (this != &other) {
      release();
      assign(other);
    }
    return *this;
  }
  /// Replaces the items, without the copy that going through a temporary List would take.
  List& operator=(std::initializer_list<T> items) {
    release();
    keep(items);
    return *this;
  }
  ~List() { release(); }

  const T* begin() const { return items_.data(); }                ///< The first item.
  const T* end() const { return items_.data() + items_.size(); }  ///< One past the last item.
  std::size_t size() const { return items_.size(); }              ///< The number of items.
  bool empty() const { return items_.empty(); }                   ///< Whether it has none.
  const T& operator[](std::size_t index) const { return items_[index]; }  ///< Unchecked access.

 private:
  void keep(std::span<const T> items) {
    if (items.size() > kInline) {
      heap_.assign(items.begin(), items.end());
      items_ = heap_;
    } else {
      std::uninitialized_copy(items.begin(), items.end(), inline_);
      items_ = {inline_, items.size()};
    }
  }
  void assign(const List& other) {
    if (other.begin() == other.inline_ || !other.heap_.empty()) {
      keep(other.items_);
    } else {
      items_ = other.items_;
    }
  }
  void release() {
    if (begin() == inline_) std::destroy_n(inline_, size());
    heap_.clear();
    items_ = {};
  }

  std::span<const T> items_;
  std::vector<T> heap_;
  union {
    T inline_[kInline];  // NOLINT(modernize-avoid-c-arrays): constructed item by item
  };
};

}  // namespace halyard
