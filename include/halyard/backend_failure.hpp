#pragma once

#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "halyard/backend.h"

/// For backends written in C++ with exceptions, none of which may cross the ABI.
namespace halyard::abi {

class Failure : public std::runtime_error {
 public:
  Failure(HalyardStatus why, const std::string& message) : runtime_error(message), status(why) {}

  HalyardStatus status;
};

inline HalyardStatus report(HalyardStatus status, const char* message, HalyardError* error) {
  (void)std::snprintf(error->message, sizeof(error->message), "%s", message);
  return status;
}

/// Runs the body of one of a backend's calls, and turns what it throws into a status.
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

/// Makes an Object with `new`, and hands it out as one of the ABI's opaque handles.
template <class Object, class Handle, class... Arguments>
HalyardStatus make(Handle** out, HalyardError* error, Arguments&&... arguments) {
  return attempt(error, [&] {
    *out = reinterpret_cast<Handle*>(new Object(std::forward<Arguments>(arguments)...));
  });
}

}  // namespace halyard::abi
