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

SortedExtents::SortedExtents(std::vector<Extent> extents) : extents_(std::move(extents)) {
  sort_and_merge(extents_);
}

std::span<const Extent> SortedExtents::in(std::uint64_t buffer) const {
  return std::ranges::equal_range(extents_, buffer, {}, &Extent::buffer);
}

std::size_t Footprint::size() const {
  std::size_t size = read_.size() + written_.size();
  for (const Shared& part : shared_) size += part.extents->all().size();
  return size;
}

void Footprint::clear() {
  shared_.clear();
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
  sort_and_merge(read_);
  sort_and_merge(written_);
  sealed_ = true;
}

bool Footprint::conflicts(const Extent& extent, Access access) {
  seal();
  const auto in_shared = [&](const Shared& part) {
    return (writes(access) || writes(part.access)) && any_overlaps(part.extents->all(), extent);
  };
  return any_overlaps(written_, extent) || (writes(access) && any_overlaps(read_, extent)) ||
         std::ranges::any_of(shared_, in_shared);
}

bool Footprint::conflicts(Footprint& other) {
  if (everything_ || other.everything_ || border_ || other.border_) return true;
  if (size() > other.size()) return other.conflicts(*this);
  other.seal();
  const auto any = [&](const std::vector<Extent>& extents, Access access) {
    return std::ranges::any_of(extents,
                               [&](const Extent& e) { return other.conflicts(e, access); });
  };
  return any(written_, Access::write) || any(read_, Access::read) ||
         std::ranges::any_of(shared_,
                             [&](const Shared& it) { return any(it.extents->all(), it.access); });
}

std::span<const Extent> Footprint::written_in(std::uint64_t buffer) const {
  return std::ranges::equal_range(written_, buffer, {}, &Extent::buffer);
}

}  // namespace halyard::plan
