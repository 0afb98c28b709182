#pragma once

#include <cstdint>

namespace halyard::plan {

/// What is left out of a range that is a row of equal pieces, such as the uniforms of many draws.
/// The range starts and ends with a piece.
struct Padding {
  std::uint32_t piece = 0;
  std::uint32_t gap = 0;  ///< After each piece. Zero for a range that is whole.

  bool operator==(const Padding&) const = default;
};

/// Calls `visit(begin, end)` for each piece of a range, which if it is whole has one.
template <class Visit>
void for_each_piece(std::uint64_t begin, std::uint64_t end, Padding padding, Visit visit) {
  const std::uint64_t size = padding.gap == 0 ? end - begin : padding.piece;
  for (; begin < end; begin += size + padding.gap) visit(begin, begin + size);
}

}  // namespace halyard::plan
