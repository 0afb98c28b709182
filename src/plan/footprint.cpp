#include "plan/footprint.hpp"

#include <algorithm>
#include <utility>

namespace halyard::plan {
namespace {

void sort_and_merge(std::vector<Extent>& extents) {
  std::ranges::sort(extents, {}, [](const Extent& e) { return std::pair(e.buffer, e.begin); });
  std::size_t kept = 0;
  for (const Extent& next : extents) {
    if (kept > 0 && extents[kept - 1].buffer == next.buffer &&
        next.begin <= extents[kept - 1].end) {
      extents[kept - 1].end = std::max(extents[kept - 1].end, next.end);
    } else {
      extents[kept++] = next;
    }
  }
  extents.resize(kept);
}

bool any_overlaps(const std::vector<Extent>& merged, const Extent& extent) {
  const auto first_to_end_later =
      std::ranges::upper_bound(merged, std::pair(extent.buffer, extent.begin), {},
                               [](const Extent& e) { return std::pair(e.buffer, e.end); });
  return first_to_end_later != merged.end() && first_to_end_later->overlaps(extent);
}

}  // namespace

void Footprint::add(const Extent& extent, Access access, Padding padding) {
  if (padding.gap != 0) {
    rows_.push_back({extent, padding});
  } else {
    (writes(access) ? written_ : read_).push_back(extent);
  }
  sealed_ = false;
}

void Footprint::split_rows() {
  if (rows_.empty()) return;  // Threads share a sealed footprint, so it must not be written.
  for (const Row& row : rows_) {
    for_each_piece(row.extent.begin, row.extent.end, row.padding,
                   [&](std::uint64_t begin, std::uint64_t end) {
                     read_.push_back({row.extent.buffer, begin, end});
                   });
  }
  rows_.clear();
}

void Footprint::clear() {
  rows_.clear();
  read_.clear();
  written_.clear();
  everything_ = false;
  border_ = false;
  sealed_ = true;
}

void Footprint::reserve(std::size_t extents) {
  read_.reserve(extents);
  written_.reserve(extents);
}

void Footprint::seal() {
  if (sealed_) return;
  split_rows();
  sort_and_merge(read_);
  sort_and_merge(written_);
  sealed_ = true;
}

bool Footprint::conflicts(const Extent& extent, Access access) {
  seal();
  return any_overlaps(written_, extent) || (writes(access) && any_overlaps(read_, extent));
}

bool Footprint::conflicts(Footprint& other) {
  if (everything_ || other.everything_ || border_ || other.border_) return true;
  split_rows();
  other.split_rows();
  if (read_.size() + written_.size() > other.read_.size() + other.written_.size()) {
    return other.conflicts(*this);
  }
  other.seal();
  const auto any = [&](const std::vector<Extent>& extents, Access access) {
    return std::ranges::any_of(extents,
                               [&](const Extent& e) { return other.conflicts(e, access); });
  };
  return any(written_, Access::write) || any(read_, Access::read);
}

std::span<const Extent> Footprint::written_in(std::uint64_t buffer) const {
  return std::ranges::equal_range(written_, buffer, {}, &Extent::buffer);
}

}  // namespace halyard::plan
