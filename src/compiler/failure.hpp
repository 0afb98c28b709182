#pragma once

#include <expected>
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

}  // namespace halyard::compiler
