#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace halyard::jobs {

/// Where the JSON parser gave up, and what it was reading.
struct JsonStop {
  std::size_t at = 0;      ///< The last byte that it read, or the text's size if it ran out.
  int exception_id = 0;    ///< nlohmann's number for the error.
  char closer = '\0';      ///< The bracket that would close the innermost list or object, if any.
  bool after_key = false;  ///< Whether it had read a key, and not yet the key's value.
};

/// "LINE:COLUMN" of `text[at]`, counting characters from one.
std::string line_and_column(std::string_view text, std::size_t at);

/// Says in plain words what is wrong with `text`, which is good JSON up to the stop.
std::string explain_syntax_error(std::string_view text, const JsonStop& stop);

}  // namespace halyard::jobs
