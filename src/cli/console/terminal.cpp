#include "cli/console/terminal.hpp"

#include <cstdio>
#include <string>

#include "halyard/profile_report.hpp"

namespace halyard::cli {
namespace {

std::string printable_lines(std::string_view text) {
  std::string lines;
  while (true) {
    const std::size_t end = text.find_first_of("\n\t");
    lines += printable(text.substr(0, end));
    if (end == std::string_view::npos) return lines;
    lines += text[end];
    text.remove_prefix(end + 1);
  }
}

}  // namespace

void say(std::string_view text) { std::fputs(printable_lines(text).c_str(), stdout); }

void complain(std::string_view message) {
  std::fflush(stdout);
  std::fprintf(stderr, "halyard: %s\n", printable_lines(message).c_str());
}

}  // namespace halyard::cli
