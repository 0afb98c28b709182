#include "job/input/spelling.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace halyard::jobs {
namespace {

constexpr std::size_t kMostListed = 16;
/// A suggestion is not worth more than a moment, however many and long the names are.
constexpr std::size_t kMostSteps = 1 << 25;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Such as macOS puts in the names of files: a character from U+0300 on, in UTF-8.
bool has_combining_accent(std::string_view name) {
  return name.contains('\xCC') || name.contains('\xCD');
}

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1), above(row), two_above(row);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
      row[j] = std::min({replace, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> known) {
  const std::string start = fmt::format("unknown {} {:?}", what, name);
  if (known.empty()) return start + "; there are none";

  std::string_view nearest;
  std::size_t least = std::string_view::npos, steps = 0;
  for (const std::string_view other : known) {
    steps += (name.size() + 1) * (other.size() + 1);
    if (steps > kMostSteps) break;
    if (const std::size_t distance = edit_distance(name, other); distance < least) {
      least = distance;
      nearest = other;
    }
  }
  if (least <= std::max(name.size(), nearest.size()) / 2) {
    const bool looks_alike = has_combining_accent(name) != has_combining_accent(nearest);
    return fmt::format("{}; did you mean {:?}?{}", start, nearest,
                       looks_alike ? " One has an accent as a character of its own." : "");
  }
  const auto listed = known.first(std::min(known.size(), kMostListed));
  return fmt::format("{}; the choices are {:?}{}", start, fmt::join(listed, ", "),
                     listed.size() < known.size() ? ", ..." : "");
}

}  // namespace halyard::jobs
