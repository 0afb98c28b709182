#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

#include "halyard/export.h"

namespace halyard {

/// Why a call failed. Values are stable, and new ones are added at the end.
enum class ErrorCode : std::uint8_t {
  invalid_argument = 1,  ///< An empty handle or range, an object of another device or graph...
  out_of_range,          ///< A range reaches outside what it is taken from.
  misaligned,            ///< An offset is not a multiple of what its use requires.
  limit_exceeded,        ///< More than one of the device's Limits allows.
  binding_mismatch,      ///< Bindings, push constants or slots do not fit what was declared.
  overlap,               ///< Ranges that must be apart share bytes.
  not_found,             ///< No such device, entry point, constant or file.
  unsupported,           ///< The device or backend lacks a capability.
  invalid_shader,        ///< Shader source or SPIR-V does not compile or validate.
  invalid_bundle,        ///< A bundle is damaged, or newer than this library.
  io,                    ///< A file could not be read or written.
  in_use,                ///< The host has the range mapped, or the application has the texture.
  timeout,               ///< A wait ran out of time. The work goes on.
  out_of_memory,         ///< On the host or the device. The device stays usable.
  device_lost,           ///< Final: all later work on the device fails the same way.
  unavailable,           ///< A backend, its driver or its validation layer cannot be loaded.
  driver_failure,        ///< The driver failed a call that was valid.
};

/// The enumerator's name, such as "misaligned".
HALYARD_API std::string_view to_string(ErrorCode code);

struct Error {
  ErrorCode code{};
  /// For people: names the object's label, the offending value and the limit. Its words may change.
  std::string message{};
};

/// What every fallible call returns. Such a call does not throw, even when memory runs out, and
/// Halyard never aborts or prints. Making or copying a value that holds strings or vectors can
/// throw std::bad_alloc, as usual.
template <class T = void>
using Result = std::expected<T, Error>;

}  // namespace halyard
