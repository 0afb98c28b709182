#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "plan/index_table.hpp"
#include "plan/work.hpp"

namespace halyard::detail {

/// Keeps a pass's uses few, however many draws it has: they tend to use the same ranges over and
/// over, or to walk along a buffer. Each call appends to `uses` only what is new to the pass.
class PassUses {
 public:
  void clear() {
    known_.clear();
    latest_.fill(plan::kNone);
  }

  void add(plan::Use use, std::vector<plan::Use>& uses);

  /// Also joins neighbours, which for a texture would change the layout of what lies between.
  [[gnu::always_inline]] void add_of_buffer(const plan::Use& use, std::vector<plan::Use>& uses) {
    const std::uint32_t latest = latest_[use.resource % latest_.size()];
    if (latest == plan::kNone || !absorb(uses[latest], use)) add(use, uses);
  }

 private:
  /// The most that any API's alignment leaves between one binding and the next.
  static constexpr std::uint64_t kMostPadding = 255;

  /// Whether `row` has the bytes of `next`, perhaps as one more piece. It gains no others.
  [[gnu::always_inline]] static bool absorb(plan::Use& row, const plan::Use& next) {
    if (row.resource != next.resource || row.usage != next.usage || row.access != next.access) {
      return false;
    }
    const std::uint64_t size = next.end - next.begin;
    const auto [piece, gap] = row.padding;
    if (next.begin < row.end) {
      return next.begin >= row.begin && next.end <= row.end &&
             (gap == 0 ||
              ((next.begin - row.begin) % (std::uint64_t{piece} + gap)) + size <= piece);
    }
    const std::uint64_t next_gap = next.begin - row.end;
    if (gap != 0) {
      if (next_gap != gap || size != piece) return false;
    } else if (next_gap != 0) {
      if (writes(next.access) || next_gap > kMostPadding || size != row.end - row.begin ||
          size > UINT32_MAX) {
        return false;
      }
      row.padding = {static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(next_gap)};
    }
    row.end = next.end;
    return true;
  }

  plan::IndexTable known_;
  /// By a resource's low bits: the use that was appended last, or kNone.
  std::array<std::uint32_t, 16> latest_{};
};

}  // namespace halyard::detail
