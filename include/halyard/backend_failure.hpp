#pragma once

#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "halyard/backend.h"

/// Error handling for C++ backends that use exceptions. No exception may cross the ABI.
namespace halyard::abi {

/// An exception that carries the status to return.
class Failure : public std::runtime_error {
 public:
  /// Takes the status, and the message for HalyardError.
  Failure(HalyardStatus why, const std::string& message) : runtime_error(message), status(why) {}

  HalyardStatus status;
};

/// Writes `message` to `error`, truncated to fit, and returns `status`.
inline HalyardStatus report(HalyardStatus status, const char* message, HalyardError* error) {
  (void)std::snprintf(error->message, sizeof(error->message), "%s", message);
  return status;
}

/// Runs the body of a backend function, and converts a std::exception from it into a status.
template <class Call>
HalyardStatus attempt(HalyardError* error, Call call) {
  try {
    call();
    return HALYARD_OK;
  } catch (const Failure& failure) {
    return report(failure.status, failure.what(), error);
  } catch (const std::bad_alloc&) {
    return report(HALYARD_OUT_OF_MEMORY, "out of host memory", error);
  } catch (const std::exception& other) {
    return report(HALYARD_DRIVER_FAILURE, other.what(), error);
  }
}

/// Creates an `Object` with `new`, and returns it in `out` as an opaque ABI handle.
template <class Object, class Handle, class... Arguments>
HalyardStatus make(Handle** out, HalyardError* error, Arguments&&... arguments) {
  return attempt(error, [&] {
    *out = reinterpret_cast<Handle*>(new Object(std::forward<Arguments>(arguments)...));
  });
}

}  // namespace halyard::abi
