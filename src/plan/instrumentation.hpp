#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/work.hpp"

/// Changes to a Work that is to be timed.
namespace halyard::plan {

/// What a timed variant writes. Both are the greatest that any group wrote, and start as zero.
struct Stripe {
  std::uint64_t inverted_start = 0;
  std::uint64_t end = 0;
};

/// A GPU does atomic operations on nearby bytes one after another. So stripes with neighbouring
/// numbers lie 256 bytes apart, down the columns of a block, and other dispatches' lie between.
inline constexpr std::uint32_t kStripesInARow = 256 / sizeof(Stripe);
inline constexpr std::uint32_t kMostStripes = 32;  ///< Of a dispatch, and in a column.
inline constexpr std::uint32_t kStripesInABlock = kStripesInARow * kMostStripes;

/// Where the stripe with that number is in their array.
constexpr std::uint32_t place_of_stripe(std::uint32_t number) {
  const std::uint32_t within = number % kStripesInABlock;
  return number - within + (within % kMostStripes * kStripesInARow) + (within / kMostStripes);
}

/// For each command, the numbers of its stripes, all in one column. A large grid gets more, so that
/// its groups do not queue for one address. A clock of 32 bits needs one for each half of its wrap.
std::vector<HalyardSpan> assign_stripes(const Work& work, bool narrow_clock);

/// The push constants of a timed variant whose own take `size` bytes.
constexpr std::uint32_t timed_push_size(std::uint32_t size) {
  return static_cast<std::uint32_t>(align_up(size, 8) + 8);
}

/// Tells each dispatch where its stripes are, if the first of all is at `address`.
void push_stripes(std::span<const HalyardSpan> stripes, std::uint64_t address, Work& work);

/// Makes each command wait for the one before it.
void isolate(Work& work);

}  // namespace halyard::plan
