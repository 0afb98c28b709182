#include "io/text.hpp"

#include <simdutf.h>

#include <algorithm>
#include <cstring>
#include <optional>

namespace halyard::io {
namespace {

simdutf::encoding_type marked_encoding(std::string_view bytes) {
  return simdutf::BOM::check_bom(bytes.data(), bytes.size());
}

/// Nothing if they are not valid UTF-16. The mark is converted with the rest.
std::optional<std::string> from_utf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) return std::nullopt;
  std::u16string units(bytes.size() / 2, u'\0');
  std::memcpy(units.data(), bytes.data(), bytes.size());
  std::string text(3 * units.size(), '\0');
  text.resize(marked_encoding(bytes) == simdutf::UTF16_BE
                  ? simdutf::convert_utf16be_to_utf8(units.data(), units.size(), text.data())
                  : simdutf::convert_utf16le_to_utf8(units.data(), units.size(), text.data()));
  if (text.empty()) return std::nullopt;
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

bool has_utf16_mark(std::string_view bytes) {
  const simdutf::encoding_type encoding = marked_encoding(bytes);
  return encoding == simdutf::UTF16_LE || encoding == simdutf::UTF16_BE;
}

std::expected<std::string, std::string_view> decode_text(std::string bytes) {
  std::optional<std::string> text = has_utf16_mark(bytes) ? from_utf16(bytes) : std::move(bytes);
  if (!text) return std::unexpected("has the byte-order mark of UTF-16, but is not valid UTF-16");
  const simdutf::encoding_type mark = marked_encoding(*text);
  if (mark == simdutf::UTF32_LE || mark == simdutf::UTF32_BE) {
    return std::unexpected("is UTF-32; save it as UTF-8");
  }
  text->erase(0, simdutf::BOM::bom_byte_size(mark));
  if (text->ends_with('\0')) text->pop_back();  // A C string saved whole, as NVRTC's PTX often is.
  if (text->contains('\0')) {
    return std::unexpected(
        "has a zero byte, so it is not text, or is UTF-16 with no byte-order mark; save it as "
        "UTF-8");
  }
  unify_line_ends(*text);
  return *std::move(text);
}

bool is_utf8(std::string_view text) { return simdutf::validate_utf8(text.data(), text.size()); }

std::size_t count_characters(std::string_view utf8) {
  return simdutf::count_utf8(utf8.data(), utf8.size());
}

std::filesystem::path path_in_text(std::string_view written) {
  std::string path(written);
  std::ranges::replace(path, '\\', '/');
  return path;
}

}  // namespace halyard::io
