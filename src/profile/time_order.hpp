#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace halyard::profile {

struct Moment {
  std::int64_t time = 0;
  std::uint32_t zone = 0;
};

/// Stable, and linear in their number.
void sort_by_time(std::vector<Moment>& moments);

/// By nearest rank. It reorders `times`, which is not empty.
std::int64_t percentile(std::span<std::int64_t> times, unsigned percent);

}  // namespace halyard::profile
