#pragma once

#include <exception>
#include <expected>
#include <filesystem>
#include <new>
#include <utility>

#include <fmt/format.h>

#include "error/guarded.hpp"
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

/// As detail::guarded, for a body that runs other libraries' compilers, which may throw anything.
template <class Body>
auto guarded(const Body& body) {
  return detail::guarded([&]() -> decltype(body()) {
    try {
      return body();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& exception) {
      return failure(ErrorCode::invalid_shader, "the shader compiler failed: {}", exception.what());
    }
  });
}

}  // namespace halyard::compiler
