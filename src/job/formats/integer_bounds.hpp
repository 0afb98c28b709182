#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "job/formats/array_type.hpp"

namespace halyard::jobs {

/// The least and the greatest value that a buffer of integers may be given.
struct IntegerBounds {
  std::int64_t least = 0;
  std::int64_t greatest = 0;
};

/// `elements` of the integer dtype `from`, as those of `to`, which can hold all that is within
/// `bounds`. Throws a Failure that names the first element outside them.
std::vector<std::byte> bounded_integers(const std::vector<std::byte>& elements, const Dtype& from,
                                        const Dtype& to, IntegerBounds bounds);

}  // namespace halyard::jobs
