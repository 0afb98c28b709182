#include "runtime/failure.hpp"

#include <array>
#include <charconv>

namespace halyard {

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument: return "invalid_argument";
    case ErrorCode::out_of_range: return "out_of_range";
    case ErrorCode::misaligned: return "misaligned";
    case ErrorCode::limit_exceeded: return "limit_exceeded";
    case ErrorCode::binding_mismatch: return "binding_mismatch";
    case ErrorCode::overlap: return "overlap";
    case ErrorCode::not_found: return "not_found";
    case ErrorCode::unsupported: return "unsupported";
    case ErrorCode::invalid_shader: return "invalid_shader";
    case ErrorCode::invalid_bundle: return "invalid_bundle";
    case ErrorCode::io: return "io";
    case ErrorCode::in_use: return "in_use";
    case ErrorCode::timeout: return "timeout";
    case ErrorCode::out_of_memory: return "out_of_memory";
    case ErrorCode::device_lost: return "device_lost";
    case ErrorCode::unavailable: return "unavailable";
    case ErrorCode::driver_failure: return "driver_failure";
  }
  return "unknown";
}

namespace detail {

void Piece::append_to(std::string& text) const {
  if (sort_ == Sort::real) {
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(),
                              std::bit_cast<double>(number_), std::chars_format::general, 10)
                    .ptr;
    text.append(digits.data(), end);
    return;
  }
  if (sort_ == Sort::integer) {
    text += std::to_string(number_);
    return;
  }
  text += name_.kind;
  if (!name_.label.empty()) text.append(" \"").append(name_.label).append("\"");
}

std::string join(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) piece.append_to(text);
  return text;
}

std::unexpected<Error> fail(ErrorCode code, std::initializer_list<Piece> message) {
  return std::unexpected(Error{code, join(message)});
}

std::unexpected<Error> fail(std::initializer_list<Piece> place, const Error& error) {
  return fail(error.code, {join(place), ": ", error.message});
}

}  // namespace detail
}  // namespace halyard
