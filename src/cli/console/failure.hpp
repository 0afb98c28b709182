#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "halyard/error.hpp"

namespace halyard::cli {

enum class ExitCode : std::uint8_t { success = 0, failure = 1, bad_input = 2 };

/// Bad input is what the user can mend by changing the files or the options.
constexpr ExitCode exit_code_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::in_use:
    case ErrorCode::timeout:
    case ErrorCode::out_of_memory:
    case ErrorCode::device_lost:
    case ErrorCode::unavailable:
    case ErrorCode::driver_failure: return ExitCode::failure;
    default: return ExitCode::bad_input;
  }
}

/// Ends the command. The message reads "file: place: cause".
class Failure : public std::runtime_error {
 public:
  Failure(ExitCode code, const std::string& message)
      : Failure(Error{
            code == ExitCode::bad_input ? ErrorCode::invalid_argument : ErrorCode::unavailable,
            message}) {}
  explicit Failure(const Error& error) : std::runtime_error(error.message), cause_(error.code) {}

  ExitCode code() const { return exit_code_for(cause_); }
  /// For handing it back to the library.
  Error error() const { return {cause_, what()}; }
  /// The same failure, with `place` in front of its message.
  Failure at(std::string_view place) const {
    return Failure(Error{cause_, std::string(place) + ": " + what()});
  }

 private:
  ErrorCode cause_;
};

inline Failure bad_input(const std::string& message) { return {ExitCode::bad_input, message}; }

/// The value of a library call, or a Failure thrown.
template <class T>
T must(Result<T> result) {
  if (!result) throw Failure(result.error());
  return *std::move(result);
}

template <class T>
T must(Result<T> result, std::string_view place) {
  if (!result) throw Failure(result.error()).at(place);
  return *std::move(result);
}

}  // namespace halyard::cli
