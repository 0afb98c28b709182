#pragma once

#include <array>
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
  std::array<std::uint64_t, 2> padding{};  ///< To the 32 bytes that a GPU's cache locks.
};

/// For each command, its stripes among all of the Work's. A large grid gets more, so that its
/// groups do not queue for one address.
std::vector<HalyardSpan> assign_stripes(const Work& work);

/// The push constants of a timed variant whose own take `size` bytes.
constexpr std::uint32_t timed_push_size(std::uint32_t size) {
  return static_cast<std::uint32_t>(align_up(size, 8) + 8);
}

/// Tells each dispatch where its stripes are, if the first of all is at `address`.
void push_stripes(std::span<const HalyardSpan> stripes, std::uint64_t address, Work& work);

/// Makes each command wait for the one before it.
void isolate(Work& work);

}  // namespace halyard::plan
