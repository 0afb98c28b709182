#include "support/expect.hpp"

#include <algorithm>
#include <stdexcept>

namespace halyard::test {
namespace {

std::string describe(const Error& error) {
  return std::string(to_string(error.code)) + ": " + error.message;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace

bool Mention::is_in(std::string_view message) const {
  for (auto at = message.find(text_); at != std::string_view::npos;
       at = message.find(text_, at + 1)) {
    const auto end = at + text_.size();
    const bool joins_left = at > 0 && is_digit(message[at - 1]) && is_digit(text_.front());
    const bool joins_right =
        end < message.size() && is_digit(message[end]) && is_digit(text_.back());
    if (!joins_left && !joins_right) return true;
  }
  return false;
}

testing::AssertionResult succeeded(const Error* error) {
  return error ? testing::AssertionFailure() << describe(*error) : testing::AssertionSuccess();
}

testing::AssertionResult failed_with(const Error* error, ErrorCode code,
                                     std::initializer_list<Mention> mentions) {
  if (!error) return testing::AssertionFailure() << "it succeeded";
  if (error->code != code) return testing::AssertionFailure() << describe(*error);
  if (error->message.empty()) return testing::AssertionFailure() << "the message is empty";
  for (const Mention& mention : mentions) {
    if (!mention.is_in(error->message)) {
      return testing::AssertionFailure()
             << '"' << mention.text() << "\" is not in " << describe(*error);
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult same_bytes(Bytes actual, Bytes expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " bytes, not " << expected.size();
  }
  if (std::equal(actual.data(), actual.data() + actual.size(), expected.data())) {
    return testing::AssertionSuccess();
  }
  const auto [found, wanted] = std::ranges::mismatch(actual, expected);
  return testing::AssertionFailure()
         << "byte " << found - actual.begin() << " of " << actual.size() << " is "
         << std::to_integer<int>(*found) << ", not " << std::to_integer<int>(*wanted);
}

void abandon(const Error& error, std::source_location where) {
  throw std::runtime_error(std::string(where.file_name()) + ":" + std::to_string(where.line()) +
                           ": " + describe(error));
}

}  // namespace halyard::test
