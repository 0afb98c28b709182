#include "io/text.hpp"

#include <algorithm>
#include <array>

namespace halyard::io {
namespace {

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> kLead{0x00, 0xC0, 0xE0, 0xF0};
  int rest = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLead[rest] | code >> (6 * rest));
  while (rest-- > 0) text += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3F));
}

std::optional<std::string> from_utf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xF800) == 0xD800) {
      at += 2;
      if (code >= 0xDC00 || at == bytes.size() || (unit(at) & 0xFC00) != 0xDC00) return {};
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

}  // namespace

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE") ||
         bytes.substr(0, 2).contains('\0');
}

std::optional<std::string> decode_text(std::string bytes) {
  std::optional<std::string> text = is_utf16(bytes) ? from_utf16(bytes) : std::move(bytes);
  if (!text) return text;
  if (text->ends_with('\0')) text->pop_back();  // A C string saved whole, as NVRTC's PTX often is.
  if (text->contains('\0')) return std::nullopt;
  if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; text->starts_with(kMark)) {
    text->erase(0, kMark.size());
  }
  unify_line_ends(*text);
  return text;
}

std::filesystem::path path_in_text(std::string_view written) {
  std::string path(written);
  std::ranges::replace(path, '\\', '/');
  return path;
}

}  // namespace halyard::io
