#pragma once

#include <gtest/gtest.h>

#include <concepts>
#include <initializer_list>
#include <source_location>
#include <string>
#include <string_view>
#include <utility>

#include "halyard/bytes.hpp"
#include "halyard/error.hpp"

#define EXPECT_OK(result) EXPECT_TRUE(::halyard::test::succeeded(::halyard::test::error_of(result)))

/// EXPECT_ERROR(result, misaligned, "weights", 16): the exact code, and what the message must name.
#define EXPECT_ERROR(result, code, ...)                                       \
  EXPECT_TRUE(::halyard::test::failed_with(::halyard::test::error_of(result), \
                                           ::halyard::ErrorCode::code, {__VA_ARGS__}))

/// Compares two containers' bytes, and reports only the first difference.
#define EXPECT_SAME(actual, expected) \
  EXPECT_TRUE(                        \
      ::halyard::test::same_bytes(::halyard::bytes_of(actual), ::halyard::bytes_of(expected)))

namespace halyard::test {

/// Text or a number that a message has to contain. Digits match whole: 16 is not in "160".
class Mention {
 public:
  Mention(const char* text) : text_(text) {}
  Mention(std::string_view text) : text_(text) {}
  Mention(std::string text) : text_(std::move(text)) {}
  Mention(std::integral auto number) : text_(std::to_string(number)) {}

  const std::string& text() const { return text_; }
  bool is_in(std::string_view message) const;

 private:
  std::string text_;
};

template <class T>
const Error* error_of(const Result<T>& result) {
  return result ? nullptr : &result.error();
}

testing::AssertionResult succeeded(const Error* error);
testing::AssertionResult failed_with(const Error* error, ErrorCode code,
                                     std::initializer_list<Mention> mentions);
testing::AssertionResult same_bytes(Bytes actual, Bytes expected);

/// Ends the test by an exception, which GoogleTest reports.
[[noreturn]] void abandon(const Error& error, std::source_location where);

/// The value of a call that the rest of the test cannot do without.
template <class T>
T must(Result<T> result, std::source_location where = std::source_location::current()) {
  if (!result) abandon(result.error(), where);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace halyard::test
