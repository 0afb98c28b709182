#include "cli/shaders/embedding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace halyard::cli {
namespace {

constexpr std::string_view kScope = "::";
constexpr std::size_t kBytesPerLine = 24;

/// Compilers read a string literal many times faster than a list of numbers.
std::string string_literal(Bytes bytes) {
  std::string text;
  while (!bytes.empty()) {
    const Bytes line = bytes.first(std::min(bytes.size(), kBytesPerLine));
    text += "\n    \"";
    for (const std::byte byte : line) text += fmt::format("\\{:o}", std::to_integer<int>(byte));
    text += '"';
    bytes = bytes.subspan(line.size());
  }
  return text;
}

}  // namespace

bool is_qualified_name(std::string_view name) {
  const std::size_t end = name.find(kScope);
  const std::string_view first = name.substr(0, end);
  return !first.empty() && !std::isdigit(static_cast<unsigned char>(first.front())) &&
         std::ranges::all_of(first, [](unsigned char c) { return std::isalnum(c) || c == '_'; }) &&
         (end == std::string_view::npos || is_qualified_name(name.substr(end + kScope.size())));
}

std::string embedding_source(std::string_view function, Bytes bundle) {
  const std::size_t scope = function.rfind(kScope);
  std::string declaration = fmt::format(
      "std::span<const std::byte> {}();",
      scope == std::string_view::npos ? function : function.substr(scope + kScope.size()));
  if (scope != std::string_view::npos) {
    declaration = fmt::format("namespace {} {{\n{}\n}}", function.substr(0, scope), declaration);
  }
  return fmt::format(R"(// A shader bundle, written by `halyard pack`.

#include <cstddef>
#include <span>

{}

std::span<const std::byte> {}() {{
  alignas(8) static constexpr char kBundle[] ={};
  return std::as_bytes(std::span(kBundle).first(sizeof kBundle - 1));
}}
)",
                     declaration, function, string_literal(bundle));
}

}  // namespace halyard::cli
