#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "halyard/error.hpp"

/// Text for files and people. Neither the C locale nor a stream's has any say in it.
namespace halyard::profile {

struct Decimal {
  double value = 0;
  int places = 0;
};

void append_one(std::string& text, Decimal number);
void append_one(std::string& text, double number);
inline void append_one(std::string& text, std::string_view part) { text += part; }
inline void append_one(std::string& text, char part) { text += part; }
void append_one(std::string& text, std::integral auto number) {
  std::array<char, 24> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), std::to_address(digits.end()), number).ptr);
}

template <class... Parts>
void append(std::string& text, const Parts&... parts) {
  (append_one(text, parts), ...);
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  append(text, parts...);
  return text;
}

/// Passes text on to a stream in large pieces.
class Writer {
 public:
  explicit Writer(std::ostream& out) : out_(out) {}

  template <class... Parts>
  void operator()(const Parts&... parts) {
    append(held_, parts...);
    if (held_.size() >= kPiece) pass_on();
  }
  /// Writes the rest, and says whether the stream took it all.
  Result<> finish();

 private:
  static constexpr std::size_t kPiece = 1 << 16;

  void pass_on();

  std::ostream& out_;
  std::string held_;
};

/// To three digits, such as "781 ns" or "1.25 ms".
std::string time_text(std::int64_t nanoseconds);
/// Such as "1 zone" or "2 zones".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace halyard::profile
