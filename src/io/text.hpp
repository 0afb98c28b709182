#pragma once

#include <cstddef>
#include <expected>
#include <filesystem>
#include <string>
#include <string_view>

/// Text files, as editors and shells save them.
namespace halyard::io {

bool has_utf16_mark(std::string_view bytes);

/// UTF-8 with no byte-order mark, in which each line ends in "\n" alone. Only a mark makes the
/// bytes UTF-16. Those of a legacy encoding are kept as they are: they do no harm in a comment, and
/// whatever parses the text can say where they do. The error is a sentence that lacks only its
/// subject, the file's name.
std::expected<std::string, std::string_view> decode_text(std::string bytes);

bool is_utf8(std::string_view text);
std::size_t count_characters(std::string_view utf8);

/// A path that is written in such text. Both / and \ part its folders, on every system.
std::filesystem::path path_in_text(std::string_view written);

}  // namespace halyard::io
