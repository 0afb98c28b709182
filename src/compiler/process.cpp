#include "compiler/process.hpp"

namespace halyard::compiler {

std::string line_directive(const std::filesystem::path& path) {
  std::string name;
  for (const char c : path.string()) {
    if (c == '"' || c == '\\') name += '\\';
    name += c == '\n' || c == '\r' ? ' ' : c;
  }
  return fmt::format("#line 1 \"{}\"\n", name);
}

std::vector<std::string> words_of_rule(std::string_view rule) {
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += rule[++i];
    } else if (pair == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
      words.emplace_back();
    } else {
      words.back() += rule[i];
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace halyard::compiler
