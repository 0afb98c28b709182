#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <utility>

#include "plan/work.hpp"

namespace halyard::plan {

/// The bytes of each resource that uses have covered so far, as runs that do not touch.
class SeenBytes {
 public:
  explicit SeenBytes(std::pmr::memory_resource* nodes) : runs_(nodes) {}

  /// Adds the use's bytes, and calls `on_gap(begin, end)` for those that were not there yet.
  template <class OnGap>
  void add(const Use& use, OnGap on_gap) {
    auto run = runs_.lower_bound({use.resource, use.begin});
    std::uint64_t begin = use.begin;
    std::uint64_t known = use.begin;
    while (run != runs_.end() && run->first.first == use.resource && run->second <= use.end) {
      if (known < run->second) on_gap(known, run->second);
      begin = std::min(begin, run->second);
      known = run->first.second;
      run = runs_.erase(run);
    }
    if (known < use.end) on_gap(known, use.end);
    runs_.emplace_hint(run, Key(use.resource, std::max(known, use.end)), begin);
  }

 private:
  using Key = std::pair<std::uint32_t, std::uint64_t>;

  std::pmr::map<Key, std::uint64_t> runs_;  ///< From a resource and an end, to the beginning.
};

}  // namespace halyard::plan
