#include "time_order.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace halyard::profile {

void sort_by_time(std::vector<Moment>& moments) {
  if (std::ranges::is_sorted(moments, {}, &Moment::time)) return;
  const auto [first, last] = std::ranges::minmax(moments, {}, &Moment::time);
  const auto origin = static_cast<std::uint64_t>(first.time);
  const std::uint64_t range = static_cast<std::uint64_t>(last.time) - origin;

  // A radix sort, the lowest byte first.
  std::vector<Moment> sorted(moments.size());
  for (unsigned shift = 0; shift < 64 && range >> shift != 0; shift += 8) {
    const auto digit = [&](const Moment& moment) {
      return (static_cast<std::uint64_t>(moment.time) - origin) >> shift & 0xff;
    };
    std::array<std::size_t, 256> next{};
    for (const Moment& moment : moments) ++next[digit(moment)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const Moment& moment : moments) sorted[next[digit(moment)]++] = moment;
    moments.swap(sorted);
  }
}

std::int64_t percentile(std::span<std::int64_t> times, unsigned percent) {
  const auto nth =
      times.begin() + std::max<std::ptrdiff_t>(std::ssize(times) * percent - 1, 0) / 100;
  std::ranges::nth_element(times, nth);
  return *nth;
}

}  // namespace halyard::profile
