#include "names.hpp"

#include <algorithm>
#include <bit>

#include "halyard/profile_report.hpp"
#include "text.hpp"

namespace halyard::profile {
namespace {

constexpr bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

struct Character {
  std::string_view bytes;
  char32_t code = 0;
  bool is_valid = false;  ///< If not, it is one byte.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const Character stray{text.substr(0, 1), lead, lead < 0x80};
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return stray;
  char32_t code = lead & (0x7fu >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!continues(byte)) return stray;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
  if (code < kLeast[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return stray;
  return {text.substr(0, size), code, true};
}

template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const Character character = first_character(text);
    visit(character);
    text.remove_prefix(character.bytes.size());
  }
}

void append_escaped(std::string& text, std::string_view prefix, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const char byte : bytes) append(text, prefix, kDigits[byte >> 4 & 15], kDigits[byte & 15]);
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for_each_character(text, [&](const Character& character) {
    if (!character.is_valid) return append_escaped(json, R"(\\x)", character.bytes);
    if (character.code < 0x20) return append_escaped(json, R"(\u00)", character.bytes);
    if (character.code == '"' || character.code == '\\') json += '\\';
    json += character.bytes;
  });
  return json + '"';
}

std::string xml_text(std::string_view text) {
  std::string xml;
  for (const char byte : printable(text)) {
    switch (byte) {
      case '<': xml += "&lt;"; break;
      case '>': xml += "&gt;"; break;
      case '&': xml += "&amp;"; break;
      default: xml += byte;
    }
  }
  return xml;
}

std::size_t length_of(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues);
}

std::string shortened(std::string_view text, std::size_t length) {
  if (length_of(text) <= length) return std::string(text);
  std::size_t size = 0;
  for (std::size_t kept = 3; kept < length; ++kept) {
    size += first_character(text.substr(size)).bytes.size();
  }
  return concat(text.substr(0, size), "...");
}

}  // namespace halyard::profile

std::string halyard::printable(std::string_view text) {
  std::string line;
  profile::for_each_character(text, [&](const profile::Character& character) {
    const char32_t code = character.code;
    // XML has no room for the last two, even as references.
    if (!character.is_valid || code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x2028 ||
        code == 0x2029 || code == 0xfffe || code == 0xffff) {
      profile::append_escaped(line, R"(\x)", character.bytes);
    } else {
      line += character.bytes;
    }
  });
  return line;
}
