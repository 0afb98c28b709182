#include "cli/shaders/depfile.hpp"

#include <fmt/format.h>

#include "cli/console/failure.hpp"

namespace halyard::cli {
namespace {

std::string escape_for_make(const std::filesystem::path& path) {
  std::string escaped;
  std::size_t backslashes = 0;
  for (const char c : path.string()) {
    // Make would take what follows for a rule or a command, and Ninja knows no escape for them.
    if (c == '\n' || c == '\r' || c == ';') {
      throw bad_input(fmt::format("a depfile cannot name {:?}", path.string()));
    }
    // Backslashes stand for themselves, except in a run that comes before a blank.
    if (c == ' ' || c == '\t') escaped.append(backslashes + 1, '\\');
    if (c == '#' || c == ':') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

}  // namespace

std::string make_rule(const std::filesystem::path& target,
                      std::span<const std::filesystem::path> dependencies) {
  std::string rule = escape_for_make(target) + ':';
  for (const std::filesystem::path& path : dependencies)
    rule += " \\\n  " + escape_for_make(std::filesystem::absolute(path));
  return rule + '\n';
}

}  // namespace halyard::cli
