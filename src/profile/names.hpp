#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Labels, which may hold any bytes, as text that a file or a table shows and does not obey.
namespace halyard::profile {

/// With its quotes. A byte that is not UTF-8 reads as `\xNN`.
std::string json_string(std::string_view text);
/// As `printable`, for an element's content.
std::string xml_text(std::string_view text);

/// In characters. Here and below, the text is UTF-8.
std::size_t length_of(std::string_view text);
/// Ends in "..." if it would have more than `length` characters, which is at least 3.
std::string shortened(std::string_view text, std::size_t length);

}  // namespace halyard::profile
