#include "runtime/handles/failure.hpp"

#include <array>
#include <charconv>
#include <memory>

#include "runtime/handles/process_bound.hpp"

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
  if (size_ == kCString) {
    text += static_cast<const char*>(pointer_);
  } else if (size_ == kName) {
    const auto& [kind, label] = *static_cast<const Name*>(pointer_);
    text += kind;
    if (!label.empty()) text.append(" \"").append(label).append("\"");
  } else if (size_ == kInteger) {
    text += std::to_string(integer_);
  } else if (size_ == kReal) {
    std::array<char, 32> digits{};
    char* first = digits.data();
    text.append(
        first,
        std::to_chars(first, first + digits.size(), real_, std::chars_format::general, 10).ptr);
  } else {
    text += std::string_view(static_cast<const char*>(pointer_), size_);
  }
}

std::string join(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) piece.append_to(text);
  return text;
}

Failure fail(ErrorCode code, std::initializer_list<Piece> message) noexcept {
  return guarded(
      [&] { return Failure(std::make_unique<Error>(Error{code, join(message)}).release()); });
}

Failure fail(std::initializer_list<Piece> place, const Error& error) noexcept {
  return guarded([&] { return fail(error.code, {join(place), ": ", error.message}); });
}

Failure copy_of(const Error& error) noexcept { return fail(error.code, {error.message}); }

Failure empty_handle(Piece type) noexcept {
  return fail(ErrorCode::invalid_argument, {"the ", type, " handle is empty"});
}

Failure other_device(Name name) noexcept {
  return fail(ErrorCode::invalid_argument, {name, " belongs to another device", fork_hint()});
}

const char* fork_hint() noexcept {
  return fork_depth == 0 ? "" : " (what was made before fork is the parent process's)";
}

}  // namespace detail
}  // namespace halyard
