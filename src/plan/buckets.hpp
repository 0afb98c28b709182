#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace halyard::plan {

/// The numbers below some count, grouped by a small key and in order within a group: a counting
/// sort that keeps its memory.
class Buckets {
 public:
  template <class Key>
  void sort(std::uint32_t item_count, std::uint32_t bucket_count, Key key) {
    sort(item_count, bucket_count, key, [](std::uint32_t item) { return item + 1; });
  }

  /// Only those that `next` leads to from zero.
  template <class Key, class Next>
  void sort(std::uint32_t item_count, std::uint32_t bucket_count, Key key, Next next) {
    starts_.clear();
    starts_.resize(std::size_t{bucket_count} + 2);
    for (std::uint32_t item = 0; item < item_count; item = next(item)) ++starts_[key(item) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for (std::uint32_t item = 0; item < item_count; item = next(item)) {
      items_[starts_[key(item) + 1]++] = item;
    }
  }

  std::span<std::uint32_t> operator[](std::uint32_t bucket) {
    return std::span(items_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> items_;
};

}  // namespace halyard::plan
