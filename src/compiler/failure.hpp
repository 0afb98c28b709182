#pragma once

#include <exception>
#include <expected>
#include <filesystem>
#include <new>
#include <utility>

#include <fmt/format.h>

#include "halyard/error.hpp"

namespace halyard::compiler {

/// An error with a formatted message, to return as any Result.
template <class... Arguments>
std::unexpected<Error> failure(ErrorCode code, fmt::format_string<Arguments...> format,
                               Arguments&&... arguments) {
  return std::unexpected(Error{code, fmt::format(format, std::forward<Arguments>(arguments)...)});
}

inline std::unexpected<Error> in_file(const std::filesystem::path& path, const Error& error) {
  return failure(error.code, "{}: {}", path.string(), error.message);
}

/// Runs the body of a public function, from which no exception may escape.
template <class Body>
auto guarded(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    // Short enough to need no allocation.
    return std::unexpected(Error{ErrorCode::out_of_memory, "out of memory"});
  } catch (const std::exception& exception) {
    return failure(ErrorCode::invalid_shader, "the shader compiler failed: {}", exception.what());
  }
}

}  // namespace halyard::compiler
