#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "halyard/error.hpp"

namespace halyard::jobs {

/// What the job library throws, and the command too. The message reads "file: place: cause".
class Failure : public std::runtime_error {
 public:
  explicit Failure(const Error& error) : std::runtime_error(error.message), cause_(error.code) {}

  Error error() const { return {cause_, what()}; }
  /// The same failure, with `place` in front of its message.
  Failure at(std::string_view place) const {
    return Failure(Error{cause_, std::string(place) + ": " + what()});
  }

 private:
  ErrorCode cause_;
};

inline Failure bad_input(const std::string& message) {
  return Failure({ErrorCode::invalid_argument, message});
}
/// One that is not the input's fault.
inline Failure breakdown(const std::string& message) {
  return Failure({ErrorCode::unavailable, message});
}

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

}  // namespace halyard::jobs
