#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

/// Text files, as editors and shells save them.
namespace halyard::io {

/// By its byte-order mark, or else by the zero half of its first character.
bool is_utf16(std::string_view bytes);

/// UTF-8 with no byte-order mark, in which each line ends in "\n" alone. Nothing if the bytes are
/// not text. Those of a legacy encoding are kept as they are: they do no harm in a comment, and
/// whatever parses the text can say where they do.
std::optional<std::string> decode_text(std::string bytes);

/// What to say of a file that `decode_text` refuses.
inline constexpr std::string_view kNotText = "is not text in UTF-8 or UTF-16";

/// A path that is written in such text. Both / and \ part its folders, on every system.
std::filesystem::path path_in_text(std::string_view written);

}  // namespace halyard::io
