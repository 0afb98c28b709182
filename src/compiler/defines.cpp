#include "compiler/defines.hpp"

#include <algorithm>
#include <string_view>

#include "compiler/failure.hpp"

namespace halyard::compiler {
namespace {

bool is_identifier(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_allowed = [&](char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_allowed);
}

}  // namespace

Result<std::string> define_lines(std::span<const Define> defines) {
  std::string lines;
  for (const auto& [name, value] : defines) {
    if (!is_identifier(name)) {
      return failure(ErrorCode::invalid_argument, "the define '{}' is not an identifier", name);
    }
    if (value.find_first_of("\r\n") != std::string::npos || value.ends_with('\\')) {
      return failure(ErrorCode::invalid_argument, "the value of the define '{}' is not one line",
                     name);
    }
    lines += fmt::format("#define {} {}\n", name, value);
  }
  return lines;
}

}  // namespace halyard::compiler
