#pragma once

#include <expected>
#include <memory>
#include <new>
#include <utility>

#include "halyard/error.hpp"

/// How the libraries' public calls keep std::bad_alloc from their callers.
namespace halyard::detail {

/// An Error on its way to a Result, which has to take it exactly once. It has no destructor, so
/// that it travels in a register. It converts out of line: inlined at every place that returns an
/// error, the moves of its string would be a tenth of the runtime library.
class [[nodiscard]] Failure {
 public:
  /// Owns the error. Null stands for the lack of memory for one.
  explicit Failure(Error* error) noexcept : error_(error) {}
  Failure(Failure&&) = default;

  [[gnu::cold, gnu::noinline]] Error error() && noexcept {
    const std::unique_ptr<Error> taken(std::exchange(error_, nullptr));
    // This message is short enough to need no memory.
    return taken ? std::move(*taken) : Error{ErrorCode::out_of_memory, "no host memory"};
  }

  template <class T>
  [[gnu::cold, gnu::noinline]] operator Result<T>() && noexcept {
    return std::unexpected(std::move(*this).error());
  }

 private:
  Error* error_;
};

inline Failure out_of_host_memory() noexcept { return Failure(nullptr); }

/// Every public call that allocates runs inside this, as callers may have exceptions turned off.
template <class Call>
auto guarded(Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return out_of_host_memory();
  }
}

}  // namespace halyard::detail
