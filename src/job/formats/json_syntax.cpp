#include "job/formats/json_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/text.hpp"
#include "job/formats/json_node.hpp"

namespace halyard::jobs {
namespace {

constexpr int kNumberOverflow = 406;  // json.exception.out_of_range.406
constexpr std::size_t kLongestEcho = 40;
constexpr std::string_view kBlank = " \t\n";
constexpr std::string_view kPunctuation = ",:[]{}";
constexpr std::string_view kWordEnds = " \t\n,:[]{}\"/";

bool is_comment(std::string_view token) {
  return token.starts_with("//") || token.starts_with("/*");
}

bool is_word(std::string_view token) { return !token.empty() && !kWordEnds.contains(token[0]); }

/// The comment, string, word or single character that `rest` starts with.
std::string_view first_token(std::string_view rest) {
  if (rest.starts_with("//")) return rest.substr(0, rest.find('\n'));
  if (rest.starts_with("/*")) return rest.substr(0, std::min(rest.find("*/", 2), rest.size()) + 2);
  if (is_word(rest)) return rest.substr(0, rest.find_first_of(kWordEnds));
  if (!rest.starts_with('"')) return rest.substr(0, 1);
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != '"') end += rest[end] == '\\' ? 2 : 1;
  return rest.substr(0, end + 1);
}

struct Culprit {
  std::string_view token;  ///< Empty at the end of the text.
  std::size_t start;
  char previous;  ///< The first character of the token before, comments aside, if there is one.
};

/// The token that the parser stopped in. It reads one past a token that is cut short, such as `1.`.
Culprit find_culprit(std::string_view text, std::size_t at) {
  char previous = '\0';
  for (std::size_t end = 0;;) {
    const std::size_t start = std::min(text.find_first_not_of(kBlank, end), text.size());
    const std::string_view token = first_token(text.substr(start));
    end = start + token.size();
    const auto is_cut_short = [&] {
      if (token.starts_with("/*")) return !token.substr(2).ends_with("*/");
      return !is_comment(token) && !kPunctuation.contains(token[0]) &&
             !nlohmann::json::accept(token);
    };
    if (token.empty() || end > at || (end == at && is_cut_short())) return {token, start, previous};
    if (!is_comment(token)) previous = token[0];
  }
}

/// For a string whose byte `at` is not allowed there.
std::string_view explain_string(std::string_view token, std::size_t at) {
  if (!io::is_utf8(token)) return "this text is not UTF-8; save the file as UTF-8";
  if (at == token.size() || token[at] == '\n') return "the string has no closing quote";
  if (static_cast<unsigned char>(token[at]) < ' ') {
    return R"(a tab or other control character in a string has to be an escape, such as \t)";
  }
  // A whole \uXXXX is refused, at its end or just after, only for what it stands for.
  const std::size_t escape = token.rfind("\\u", at);
  if (escape != token.npos && (at - escape == 5 || at - escape == 6) &&
      token.find_first_not_of("0123456789abcdefABCDEF", escape + 2) >= escape + 6) {
    return R"(this \u escape is half of a surrogate pair, and the other half is missing)";
  }
  return kBackslashAdvice;
}

/// For a word that is not JSON.
std::string explain_word(std::string_view word) {
  if (word.starts_with('\'') || word.starts_with("\u201C") || word.starts_with("\u2018")) {
    return "JSON takes strings in straight double quotes (\")";
  }
  if (word.starts_with('#')) return "a comment starts with // or /*, not #";
  if (word == "NaN" || word == "Infinity" || word == "-Infinity") {
    return "JSON has no NaN or Infinity; put such values in a .npy file";
  }
  return fmt::format("{:?} is not JSON; {}", word.substr(0, kLongestEcho),
                     word.find_first_of("+-.0123456789") == 0
                         ? "numbers are written as in 7, -0.5 and 1e-3"
                         : "strings need quotes, and the only words are true, false and null");
}

std::string expected_after(char previous, const JsonStop& stop) {
  if (previous == '{' || (previous == ',' && stop.closer == '}')) return "a key in double quotes";
  if (previous == '\0' || previous == '[' || previous == ',' || previous == ':') return "a value";
  if (stop.after_key) return "':'";
  return stop.closer != '\0' ? fmt::format("',' or '{}'", stop.closer) : "the end of the file";
}

std::string describe_token(std::string_view token) {
  if (token.empty()) return "the end of the file";
  if (token.starts_with('"')) return "a string";
  return fmt::format("'{}'", token.substr(0, kLongestEcho));
}

}  // namespace

std::string line_and_column(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  return fmt::format("{}:{}", std::ranges::count(before, '\n') + 1,
                     io::count_characters(before.substr(before.rfind('\n') + 1)) + 1);
}

std::string explain_syntax_error(std::string_view text, const JsonStop& stop) {
  if (text.find_first_not_of(kBlank) == text.npos) return "the file is empty";
  const auto [token, start, previous] = find_culprit(text, stop.at);
  if (stop.exception_id == kNumberOverflow) {
    return fmt::format("the number {} is too large", describe_token(token));
  }
  if (token == "/") return "a comment starts with // or /*, and a path needs quotes";
  if (is_comment(token)) return "the comment has no closing */";
  if (token.starts_with('"') && !nlohmann::json::accept(token)) {
    return std::string(explain_string(token, stop.at - start));
  }
  if (is_word(token) && !nlohmann::json::accept(token)) return explain_word(token);
  if (previous == ',' && (token == "}" || token == "]")) {
    return fmt::format("JSON allows no comma before '{}'", token);
  }
  return fmt::format("syntax error: expected {}, found {}", expected_after(previous, stop),
                     describe_token(token));
}

}  // namespace halyard::jobs
