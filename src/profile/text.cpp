#include "text.hpp"

#include <ostream>

namespace halyard::profile {

void append_one(std::string& text, Decimal number) {
  std::array<char, 48> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), std::to_address(digits.end()),
                                           number.value, std::chars_format::fixed, number.places)
                                 .ptr);
}

void append_one(std::string& text, double number) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::to_chars(digits.data(), std::to_address(digits.end()), number,
                                           std::chars_format::general, 9)
                                 .ptr);
}

void Writer::pass_on() {
  try {
    out_.write(held_.data(), std::ssize(held_)).flush();
  } catch (const std::ios_base::failure&) {  // NOLINT(bugprone-empty-catch): `finish` reports it.
  }
  held_.clear();
}

Result<> Writer::finish() {
  pass_on();
  if (!out_) return std::unexpected(Error{ErrorCode::io, "the stream cannot be written"});
  return {};
}

std::string time_text(std::int64_t nanoseconds) {
  if (nanoseconds < 1000) return concat(nanoseconds, " ns");
  constexpr std::array kUnits{" us", " ms", " s"};
  double value = static_cast<double>(nanoseconds) / 1000;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < kUnits.size(); ++unit) value /= 1000;
  return concat(Decimal{value, (value < 9.995) + (value < 99.95)}, kUnits[unit]);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace halyard::profile
