#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "halyard/access.hpp"

namespace halyard::plan {

/// Bytes of one buffer, which is named by a number that no other buffer ever has.
struct Extent {
  std::uint64_t buffer = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool operator==(const Extent&) const = default;
  bool overlaps(const Extent& other) const {
    return buffer == other.buffer && begin < other.end && other.begin < end;
  }
};

/// Extents in order, with those that touch merged.
class SortedExtents {
 public:
  explicit SortedExtents(std::vector<Extent> extents);

  const std::vector<Extent>& all() const { return extents_; }
  std::span<const Extent> in(std::uint64_t buffer) const;

 private:
  std::vector<Extent> extents_;
};

/// The bytes that a submission reads and writes, for ordering it against other queues and the host.
///
/// Most footprints are never asked anything, so one is sorted only by its first question. That
/// makes asking a change, unless `seal` has been called since the last `add`.
class Footprint {
 public:
  void add(const Extent& extent, Access access) {
    (writes(access) ? written_ : read_).emplace_back(extent.buffer, extent.begin, extent.end);
    sealed_ = false;
  }
  /// Shares the extents, in constant time.
  void add(std::shared_ptr<const SortedExtents> extents, Access access) {
    shared_.push_back({std::move(extents), access});
  }
  /// For a submission that uses addresses and has not said which.
  void add_everything() { everything_ = true; }
  /// For one that touches nothing itself, and yet is ordered against all on the other queue.
  void add_border() { border_ = true; }
  void clear();
  void reserve(std::size_t extents);
  void seal();

  bool has_everything() const { return everything_; }
  /// Whether this use has a hazard with the listed extents. It ignores has_everything().
  bool conflicts(const Extent& extent, Access access);
  bool conflicts(Footprint& other);
  /// The written extents of one buffer, other than shared ones. It has to be sealed.
  std::span<const Extent> written_in(std::uint64_t buffer) const;

 private:
  struct Shared {
    std::shared_ptr<const SortedExtents> extents;
    Access access{};
  };

  std::size_t size() const;

  std::vector<Shared> shared_;
  std::vector<Extent> read_;
  std::vector<Extent> written_;
  bool everything_ = false;
  bool border_ = false;
  bool sealed_ = true;
};

}  // namespace halyard::plan
