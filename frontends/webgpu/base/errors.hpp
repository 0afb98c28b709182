#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "halyard/error.hpp"

/// Inside the library a failure is an exception. Each C function catches it, and reports it in the
/// way that WebGPU specifies for that call.
namespace halyard::webgpu {

enum class Cause : std::uint8_t { validation, out_of_memory, internal, device_lost };

struct Failure : std::exception {
  Failure(Cause its_cause, std::string text) : cause(its_cause), message(std::move(text)) {}
  const char* what() const noexcept override { return message.c_str(); }

  Cause cause;
  std::string message;
};

/// The exception that is being handled, whatever its type.
Failure current_failure();

[[noreturn]] void fail_with(fmt::string_view format, fmt::format_args arguments);
[[noreturn]] void fail_with(const Error& error);

/// Throws a validation error.
template <class... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void fail(fmt::format_string<const Arguments&...> format,
                                                 const Arguments&... arguments) {
  fail_with(format.get(), fmt::make_format_args(arguments...));
}

template <class... Arguments>
void require(bool holds, fmt::format_string<const Arguments&...> format,
             const Arguments&... arguments) {
  if (!holds) fail<Arguments...>(format, arguments...);
}

/// The value of a call of the runtime or the compiler.
template <class T>
T must(Result<T>&& result) {
  if (!result) fail_with(result.error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// Runs `body`, and starts the message of any failure with what it was about.
decltype(auto) within(std::string_view what, const auto& body) {
  try {
    return body();
  } catch (Failure& failure) {
    failure.message = fmt::format("{}: {}", what, failure.message);
    throw;
  }
}

decltype(auto) within(std::string_view what, const auto& which, const auto& body) {
  try {
    return body();
  } catch (Failure& failure) {
    failure.message = fmt::format("{} {}: {}", what, which, failure.message);
    throw;
  }
}

template <class T>
T& required(T* pointer, std::string_view what) {
  if (pointer == nullptr) fail("{} is null", what);
  return *pointer;
}

template <class T>
std::span<const T> items_of(const T* items, std::size_t count, std::string_view what) {
  require(items != nullptr || count == 0, "{} is null, and its count is {}", what, count);
  return {items, count};
}

/// Whether `size` items from `offset` are within `total`. Nothing overflows.
constexpr bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t total) {
  return offset <= total && size <= total - offset;
}

inline void require_multiple(std::string_view what, std::uint64_t value, std::uint64_t of) {
  require(value % of == 0, "{} is {}, and must be a multiple of {}", what, value, of);
}

inline void require_limit(std::string_view what, std::uint64_t value, std::string_view name,
                          std::uint64_t limit) {
  require(value <= limit, "{} is {}, which exceeds the limit {} of {}", what, value, name, limit);
}

}  // namespace halyard::webgpu
