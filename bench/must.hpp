#pragma once

#include <stdexcept>
#include <utility>

#include "halyard/error.hpp"

namespace halyard::bench {

/// The value, or an exception with the error's message: any failure ends a benchmark.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace halyard::bench
