#include <algorithm>
#include <charconv>
#include <optional>

#include "compiler/failure.hpp"
#include "compiler/native/code.hpp"

namespace halyard::compiler::native {
namespace {

/// Splits PTX into words, directives and single marks, less its comments and strings.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  std::string_view next() {
    while (skip("//", "\n") || skip("/*", "*/") || skip("\"", "\"") || skip_space()) {
    }
    if (rest_.empty()) return {};
    std::size_t length = 1;
    if (rest_.front() == '.' || is_in_word(rest_.front())) {
      while (length < rest_.size() && is_in_word(rest_[length])) ++length;
    }
    const std::string_view token = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return token;
  }

 private:
  static bool is_in_word(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '$' || c == '%';
  }

  bool skip(std::string_view opening, std::string_view closing) {
    if (!rest_.starts_with(opening)) return false;
    const std::size_t end = rest_.find(closing, opening.size());
    rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + closing.size());
    return true;
  }

  bool skip_space() {
    const std::size_t count = std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size());
    rest_.remove_prefix(count);
    return count != 0;
  }

  std::string_view rest_;
};

/// The number that `text` starts with, or 0.
std::uint16_t number_in(std::string_view text) {
  std::uint16_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// Reads a list such as `.param .u64 a, .param .align 8 .b8 b[16])`.
std::optional<std::vector<std::uint32_t>> read_parameters(Tokens& tokens) {
  std::vector<std::uint32_t> sizes;
  for (std::string_view token = tokens.next(); token != ")"; token = tokens.next()) {
    if (token == ".param") {
      sizes.push_back(0);
    } else if (token.empty() || sizes.empty()) {
      return std::nullopt;
    } else if (token == "[") {
      sizes.back() *= number_in(tokens.next());
    } else if (token.starts_with('.') && token.size() > 2 && sizes.back() == 0) {
      sizes.back() = number_in(token.substr(2)) / 8;  // Only types have a number there.
    }
  }
  return sizes;
}

}  // namespace

Result<Code> read_ptx(std::string_view text) {
  Code code{.format = "ptx"};
  Tokens tokens(text);
  if (tokens.next() != ".version") {
    return failure(ErrorCode::invalid_shader, "not PTX: it does not start with .version");
  }
  int depth = 0;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == ".target") {
      token = tokens.next();
      if (token.starts_with("sm_")) code.target = fmt::format("compute_{}", token.substr(3));
    } else if (token == ".entry") {
      Kernel kernel{std::string(tokens.next())};
      token = tokens.next();
      if (token == "(") {
        auto sizes = read_parameters(tokens);
        if (!sizes) {
          return failure(ErrorCode::invalid_shader, "the parameters of '{}' are malformed",
                         kernel.name);
        }
        kernel.parameter_sizes = std::move(*sizes);
        token = tokens.next();
      }
      // Without a body, it is only a declaration.
      while (!token.empty() && token != "{" && token != ";") token = tokens.next();
      if (token != ";") code.kernels.push_back(std::move(kernel));
      if (token.empty()) ++depth;
    }
    if (token == "{") ++depth;
    if (token == "}") --depth;
  }
  if (depth != 0) return failure(ErrorCode::invalid_shader, "the PTX is truncated or damaged");
  if (code.target.empty())
    return failure(ErrorCode::invalid_shader, "the PTX has no .target sm_NN");
  return code;
}

}  // namespace halyard::compiler::native
