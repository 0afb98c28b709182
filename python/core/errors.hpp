#pragma once

#include <nanobind/nanobind.h>

#include <type_traits>
#include <utility>

#include "halyard/error.hpp"

namespace halyard::python {

namespace nb = nanobind;

/// Throws it to Python as a `halyard.Error`, unless it stands for an exception that is already set.
[[noreturn]] void throw_error(const Error& error);

template <class T>
T value_of(Result<T> result) {
  if (!result) throw_error(result.error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace halyard::python
