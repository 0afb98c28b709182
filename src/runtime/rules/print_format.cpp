#include "runtime/rules/print_format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <string_view>
#include <utility>

#include "halyard/block.hpp"

namespace halyard::detail {
namespace {

/// `style` is such as "%08.3": all of a conversion before its length and its letter.
void append_scalar(std::string& text, std::string style, char letter, ScalarType type,
                   std::uint64_t bits) {
  const auto suits = [&](std::string_view letters) { return letters.contains(letter); };
  std::array<char, 512> digits{};
  if (type == ScalarType::float32 || type == ScalarType::float64) {
    style += suits("aAeEfFgG") ? letter : 'g';
    const double value = type == ScalarType::float64
                             ? std::bit_cast<double>(bits)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    std::snprintf(digits.data(), digits.size(), style.c_str(), value);
  } else {
    const bool is_signed = type == ScalarType::int32 || type == ScalarType::int64;
    if (!suits("diuoxX")) letter = is_signed ? 'd' : 'u';
    if (suits("di") && size_of(type) == 4) {
      bits = static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(bits)});
    }
    style.append("ll").push_back(letter);
    std::snprintf(digits.data(), digits.size(), style.c_str(),
                  static_cast<unsigned long long>(bits));
  }
  text += digits.data();
}

ScalarType type_in(std::uint32_t tag) {
  return static_cast<ScalarType>(
      std::min<std::uint32_t>(tag & 0xFF, std::to_underlying(ScalarType::float64)));
}

/// Takes one argument from the front of `words`. A vector's components have commas between them.
void append_argument(std::string& text, const std::string& style, char letter,
                     std::span<const std::uint32_t>& words) {
  const ScalarType type = type_in(words[0]);
  const std::uint32_t components = words[0] >> 8;
  const std::size_t each = size_of(type) == 8 ? 2 : 1;
  words = words.subspan(1);
  for (std::uint32_t i = 0; i < components && words.size() >= each; ++i) {
    if (i > 0) text += ", ";
    append_scalar(text, style, letter, type,
                  words[0] | (each == 2 ? std::uint64_t{words[1]} << 32 : 0));
    words = words.subspan(each);
  }
}

}  // namespace

std::string format_print(std::span<const std::uint32_t> record) {
  std::string_view format(reinterpret_cast<const char*>(record.data()), record.size_bytes());
  format = format.substr(0, format.find('\0'));
  auto arguments = record.subspan(std::min((format.size() / 4) + 1, record.size()));
  std::string text;
  for (std::size_t start = format.find('%'); start != std::string_view::npos;
       start = format.find('%')) {
    const std::size_t style_end = format.find_first_not_of("-+ #.0123456789", start + 1);
    const std::size_t letter = format.find_first_not_of("v234lh", style_end);
    if (letter == std::string_view::npos) break;
    text += format.substr(0, start);
    const bool is_long = !arguments.empty() && size_of(type_in(arguments[0])) == 8;
    if (format[letter] == '%') {
      text += '%';
    } else if (arguments.empty()) {
      text += format.substr(start, letter + 1 - start);
    } else {
      append_argument(text, std::string(format.substr(start, style_end - start)), format[letter],
                      arguments);
    }
    // The validation layer spells a 64-bit integer "%ul".
    format.remove_prefix(letter + (is_long && format.substr(letter).starts_with("ul") ? 2 : 1));
  }
  return text.append(format);
}

}  // namespace halyard::detail
