#include "build_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "failure.hpp"

namespace halyard::cli {
namespace {

constexpr std::string_view kScope = "::";
constexpr std::size_t kBytesPerLine = 24;

std::string escape_for_make(const std::filesystem::path& path) {
  std::string escaped;
  std::size_t backslashes = 0;
  for (const char c : path.string()) {
    if (c == '\n') throw bad_input(fmt::format("a depfile cannot name {:?}", path.string()));
    // Backslashes stand for themselves, except in a run that comes before a blank.
    if (c == ' ' || c == '\t') escaped.append(backslashes + 1, '\\');
    if (c == '#' || c == ':') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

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

std::string make_rule(const std::filesystem::path& target,
                      std::span<const std::filesystem::path> dependencies) {
  std::string rule = escape_for_make(target) + ':';
  for (const std::filesystem::path& path : dependencies)
    rule += " \\\n  " + escape_for_make(std::filesystem::absolute(path));
  return rule + '\n';
}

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
