#include "input_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <string_view>
#include <system_error>

#include "failure.hpp"
#include "halyard/bytes.hpp"

namespace halyard::cli {
namespace {

using namespace std::string_view_literals;

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> kLead{0x00, 0xC0, 0xE0, 0xF0};
  int rest = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLead[rest] | code >> (6 * rest));
  while (rest-- > 0) text += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3F));
}

std::optional<std::string> from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) return std::nullopt;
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

}  // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.string().c_str(), "rb")) {
  if (!file_) fail("cannot be read: " + std::generic_category().message(errno));
}

std::size_t InputFile::read(std::span<std::byte> bytes) {
  const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get())) fail("cannot be read: " + std::generic_category().message(errno));
  return count;
}

std::string InputFile::read_string(std::size_t count) {
  std::string text;
  std::array<char, 1 << 14> block{};
  while (text.size() < count) {
    const std::size_t wanted = std::min(block.size(), count - text.size());
    const std::size_t got = read(writable_bytes_of(block).first(wanted));
    text.append(block.data(), got);
    if (got < wanted) break;
  }
  return text;
}

void InputFile::fail(const std::string& cause) const { throw bad_input(cause).at(path_.string()); }

std::string read_text(const std::filesystem::path& path) {
  InputFile file(path);
  std::optional<std::string> text = file.read_string();
  // Without a byte order mark, UTF-16 shows by the zero half of its first character.
  const std::size_t zero = text->find('\0');
  if (text->starts_with("\xFE\xFF"sv) || zero == 0) {
    text = from_utf16(*text, true);
  } else if (text->starts_with("\xFF\xFE"sv) || zero == 1) {
    text = from_utf16(*text, false);
  }
  if (!text || text->contains('\0')) file.fail("is not text in UTF-8 or UTF-16");
  if (constexpr auto kMark = "\xEF\xBB\xBF"sv; text->starts_with(kMark)) {
    text->erase(0, kMark.size());
  }
  return *std::move(text);
}

}  // namespace halyard::cli
