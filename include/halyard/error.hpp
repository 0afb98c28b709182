#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

#include "halyard/export.h"

/// How calls report errors.
namespace halyard {

/// Why a call failed. Values are stable, and new ones are added at the end.
enum class ErrorCode : std::uint8_t {
  invalid_argument = 1,  ///< Such as an empty handle, or an object of another device or graph.
  out_of_range,          ///< A range or view extends past the end of its parent.
  misaligned,            ///< An offset lacks the alignment that its use requires.
  limit_exceeded,        ///< One of the device's Limits was exceeded.
  binding_mismatch,      ///< Bindings, push constants or slots do not match their declarations.
  overlap,               ///< Ranges overlap that must not.
  not_found,             ///< No such device, entry point, constant or file.
  unsupported,           ///< The device or backend lacks a capability.
  invalid_shader,        ///< Shader source or SPIR-V does not compile or validate.
  invalid_bundle,        ///< A bundle is damaged, or newer than this library.
  io,                    ///< A file could not be read or written.
  in_use,                ///< The host has the range mapped, or the application holds the texture.
  timeout,               ///< A wait timed out. The work keeps running.
  out_of_memory,         ///< On the host or the device. The device stays usable.
  device_lost,           ///< Permanent: all later work on the device fails the same way.
  unavailable,           ///< A backend, its driver or its validation layer cannot be loaded.
  driver_failure,        ///< The driver failed a valid call.
};

/// The enumerator's name, such as "misaligned".
HALYARD_API std::string_view to_string(ErrorCode code);

/// The cause of a failed call.
struct Error {
  ErrorCode code{};
  /// Names the object, the bad value and the limit. Its wording may change.
  std::string message{};
};

/// The return type of every call that can fail. Such a call never throws, even when memory runs
/// out, and Halyard never aborts or prints. Constructing or copying a value that holds strings or
/// vectors can still throw std::bad_alloc.
template <class T = void>
using Result = std::expected<T, Error>;

}  // namespace halyard
