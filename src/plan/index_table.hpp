#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "plan/work.hpp"

namespace halyard::plan {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;  // 2^64 divided by the golden ratio
  return hash ^ (hash >> 32);
}

constexpr std::uint64_t mix(std::uint64_t hash, const HalyardRange& range) {
  return mix(mix(mix(hash, range.resource), range.offset), range.size);
}

/// Finds items of some array by a 64-bit hash of their content. Unlike the standard hash tables it
/// keeps its memory when cleared, which is what lets a graph be rebuilt and planned without
/// allocating.
class IndexTable {
 public:
  /// The index of the item that `equals` accepts, or kNone.
  template <class Equals>
  std::uint32_t find(std::uint64_t hash, Equals equals) const {
    if (size_ == 0) return kNone;
    const auto tag = static_cast<std::uint32_t>(hash >> 32);
    for (std::size_t at = home_of(tag);; ++at) {
      const Entry& entry = entries_[at & (entries_.size() - 1)];
      if (entry.index == kNone || (entry.tag == tag && equals(entry.index))) return entry.index;
    }
  }

  /// The same, but if there is none, it is `fresh` from now on.
  template <class Equals>
  std::uint32_t intern(std::uint64_t hash, std::uint32_t fresh, Equals equals) {
    if (2 * size_ >= entries_.size()) grow();
    const auto tag = static_cast<std::uint32_t>(hash >> 32);
    for (std::size_t at = home_of(tag);; ++at) {
      Entry& entry = entries_[at & (entries_.size() - 1)];
      if (entry.index == kNone) {
        entry = {tag, fresh};
        ++size_;
        return fresh;
      }
      if (entry.tag == tag && equals(entry.index)) return entry.index;
    }
  }

  void clear() {
    if (size_ == 0) return;
    // Fit the table to its last use, so that one huge graph does not slow all later small ones.
    std::size_t slots = entries_.size();
    while (slots > kMinSlots && slots > 16 * size_) slots /= 2;
    entries_.assign(slots, {});
    size_ = 0;
  }

 private:
  static constexpr std::size_t kMinSlots = 16;

  struct Entry {
    std::uint32_t tag = 0;
    std::uint32_t index = kNone;
  };

  /// By the top bits, which `mix` spreads so evenly that consecutive ids seldom collide.
  std::size_t home_of(std::uint32_t tag) const {
    return static_cast<std::size_t>((std::uint64_t{tag} * entries_.size()) >> 32);
  }

  [[gnu::noinline]] void grow() {
    previous_.assign(entries_.begin(), entries_.end());
    entries_.assign(std::max(kMinSlots, 2 * previous_.size()), {});
    for (const Entry& entry : previous_) {
      if (entry.index == kNone) continue;
      std::size_t at = home_of(entry.tag);
      while (entries_[at & (entries_.size() - 1)].index != kNone) ++at;
      entries_[at & (entries_.size() - 1)] = entry;
    }
  }

  std::vector<Entry> entries_;
  std::vector<Entry> previous_;
  std::size_t size_ = 0;
};

}  // namespace halyard::plan
