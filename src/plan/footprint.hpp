#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/access.hpp"
#include "plan/padding.hpp"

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

/// The bytes that a submission reads and writes, for ordering it against other queues and the host.
///
/// Most footprints are never asked anything, so one is sorted only by its first question. That
/// makes asking a change, unless `seal` has been called since the last `add`.
class Footprint {
 public:
  /// Only what is read can have padding.
  void add(const Extent& extent, Access access, Padding padding = {});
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
  /// The written extents of one buffer, which do not overlap. It has to be sealed.
  std::span<const Extent> written_in(std::uint64_t buffer) const;

 private:
  struct Row {
    Extent extent;
    Padding padding;
  };

  void split_rows();

  std::vector<Row> rows_;  ///< Their pieces go to `read_` with the first question.
  std::vector<Extent> read_;
  std::vector<Extent> written_;
  bool everything_ = false;
  bool border_ = false;
  bool sealed_ = true;
};

}  // namespace halyard::plan
