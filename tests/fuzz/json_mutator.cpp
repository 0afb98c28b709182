// Replaces, repeats and removes whole values. Changing bytes seldom leaves JSON that parses.
#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "target.hpp"

namespace halyard::fuzz {
namespace {

constexpr auto kEdges = std::to_array<std::string_view>({"0",
                                                         "1",
                                                         "2",
                                                         "3",
                                                         "4",
                                                         "6",
                                                         "16",
                                                         "-1",
                                                         "0.5",
                                                         "1e40",
                                                         "65536",
                                                         "2147483648",
                                                         "4294967295",
                                                         "4294967296",
                                                         "4611686018427387904",
                                                         "18446744073709551615",
                                                         "true",
                                                         "null",
                                                         "[]",
                                                         "{}",
                                                         "\"\""});

/// The keys and names that the manual knows, in quotes. seeds.py lists them.
const std::vector<std::string>& manual_words() {
  static const auto words = [] {
    std::ifstream file("words.txt");
    return std::vector<std::string>(std::istream_iterator<std::string>(file), {});
  }();
  require(!words.empty(), "there is no words.txt in the current folder");
  return words;
}

/// Every key and value, nested ones too. It is only roughly right, and wrong for what is not JSON.
std::vector<std::string_view> values_in(std::string_view text) {
  constexpr std::string_view kBetween = " \t\r\n,:[]{}";
  std::vector<std::string_view> values;
  std::vector<std::size_t> open;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = at + 1;
    if (first == '[' || first == '{') {
      open.push_back(at);
    } else if ((first == ']' || first == '}') && !open.empty()) {
      values.push_back(text.substr(open.back(), end - open.back()));
      open.pop_back();
    } else if (!kBetween.contains(first)) {
      end = first == '"' ? std::min(text.find('"', end), text.size()) + 1
                         : text.find_first_of(kBetween, at);
      values.push_back(text.substr(at, end - at));
    }
  }
  return values;
}

/// Empty if the bytes are to be changed instead.
std::string with_changed_value(std::string_view text, unsigned seed) {
  std::mt19937 dice(seed);
  const auto any = [&](const auto& list) { return std::string(list[dice() % list.size()]); };
  const std::vector<std::string_view> values = values_in(text);
  if (values.empty()) return {};
  const std::string_view old = values[dice() % values.size()];
  const std::size_t start = old.data() - text.data();
  const std::size_t end = start + old.size();
  const auto with = [&](std::size_t from, std::size_t to, const std::string& part) {
    return std::string(text).replace(from, to - from, part);
  };
  switch (dice() % 8) {
    case 0:
    case 1: return with(start, end, any(kEdges));
    case 2: return with(start, end, any(values));
    case 3: return with(start, end, any(manual_words()));
    case 4: return with(end, end, ',' + std::string(old));
    case 5: return with(end, end, ',' + any(manual_words()) + ':' + any(values));
    case 6: return with(std::min(text.rfind(',', start), start), end, "");
    default: return {};
  }
}

}  // namespace
}  // namespace halyard::fuzz

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  using namespace halyard::fuzz;
  const std::string changed = with_changed_value(as_text(data, size), seed);
  return replace_or_mutate(data, size, max_size, halyard::bytes_of(changed));
}
