#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "backends/cpu/task.hpp"

namespace halyard::cpu {

/// Where one task at a time is shared among workers, without a lock.
///
/// Its groups are cut into a slice for each member of a team, and each slice into parts. A member
/// claims its slice's parts from the front, and thieves from the back. Posting writes one word that
/// others watch, and none of the slices, so each of those stays in its member's cache.
class Board {
 public:
  /// All that is needed to make a claim, so a stale one reads nothing else and simply fails.
  struct alignas(8) Notice {
    std::uint32_t serial = 0;
    std::uint32_t first : 11 = 0;  ///< The worker whose slice is the first.
    std::uint32_t width : 11 = 0;
    std::uint32_t parts : 10 = 0;
  };
  enum class End : std::uint8_t { front, back };

  void make_room(std::uint32_t workers) { slices_ = std::vector<Slice>(workers); }

  bool try_reserve() {
    return !reserved_.load(std::memory_order_relaxed) && !reserved_.exchange(true);
  }
  void release() { reserved_.store(false, std::memory_order_release); }

  /// For whoever has reserved it. No part may be empty.
  Notice post(Task& task, Groups groups, Team team, std::uint32_t parts) {
    const Notice last = notice_.load(std::memory_order_relaxed);
    for (std::uint32_t slice = last.width; slice < team.size; ++slice) {
      slices_[slice].left.store({.serial = last.serial}, std::memory_order_relaxed);
    }
    task_ = &task;
    groups_ = groups;
    unfinished_.store(groups.size(), std::memory_order_relaxed);
    spent_ns_.store(0, std::memory_order_relaxed);
    const Notice next{last.serial + 1, team.first & 0x7FFU, team.size & 0x7FFU, parts & 0x3FFU};
    notice_ = next;
    return next;
  }

  Notice notice() const { return notice_; }
  bool has_parts(Notice notice, std::uint32_t slice) const {
    return as_of(notice, slices_[slice].left.load(std::memory_order_relaxed)).any();
  }

  /// Takes a quarter of a worker's share of what is left: long ranges at first, and short ones to
  /// even out the end. Workers outside the team count, as they may be idle and come to steal.
  std::optional<Groups> claim(Notice notice, std::uint32_t slice, End end) {
    std::atomic<Left>& shared = slices_[slice].left;
    for (Left seen = shared.load(std::memory_order_relaxed);;) {
      Left left = as_of(notice, seen);
      if (!left.any()) return std::nullopt;
      const Left before = left;
      const auto taken = static_cast<std::uint16_t>(
          1 +
          (((std::size_t{notice.width} * (left.back - left.front)) - 1) / (4 * slices_.size())));
      if (end == End::front) {
        left.front += taken;
      } else {
        left.back -= taken;
      }
      if (shared.compare_exchange_weak(seen, left, std::memory_order_relaxed)) {
        const Groups whole = groups_.piece(slice, notice.width);
        const std::uint32_t part = end == End::front ? before.front : left.back;
        return Groups{whole.piece(part, notice.parts).first,
                      whole.piece(part + taken - 1, notice.parts).end};
      }
    }
  }

  /// Valid from a claim until its groups are reported.
  Task& task() const { return *task_; }
  Groups groups() const { return groups_; }
  /// Before reporting. Whoever ends the task then sees the time that all of its groups took.
  void add_time(std::int64_t ns) { spent_ns_.fetch_add(ns, std::memory_order_relaxed); }
  std::int64_t spent_ns() const { return spent_ns_.load(std::memory_order_relaxed); }
  /// Says whether those were the task's last groups, which leaves the board reserved by the caller.
  bool report(std::uint64_t groups) {
    return unfinished_.fetch_sub(groups, std::memory_order_acq_rel) == groups;
  }

 private:
  /// The unclaimed parts of a slice.
  struct alignas(8) Left {
    std::uint32_t serial = 0;
    std::uint16_t front = 0;
    std::uint16_t back = 0;

    bool any() const { return front < back; }
  };
  struct alignas(2 * kCacheLine) Slice {
    std::atomic<Left> left;
  };

  /// A slice that was last touched under the notice before is whole.
  static Left as_of(Notice notice, Left left) {
    if (left.serial == notice.serial) return left;
    if (left.serial + 1 != notice.serial) return {};
    return {notice.serial, 0, static_cast<std::uint16_t>(notice.parts)};
  }

  alignas(2 * kCacheLine) std::atomic<Notice> notice_;
  Task* task_ = nullptr;
  Groups groups_;
  std::vector<Slice> slices_;

  alignas(2 * kCacheLine) std::atomic<std::uint64_t> unfinished_ = 0;
  std::atomic<std::int64_t> spent_ns_ = 0;
  std::atomic<bool> reserved_ = false;
};

}  // namespace halyard::cpu
