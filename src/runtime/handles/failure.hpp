#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "error/guarded.hpp"
#include "halyard/error.hpp"

/// Returns the error of a Result that has one.
#define HALYARD_TRY(...)                                     \
  do {                                                       \
    if (auto&& tried = (__VA_ARGS__); !tried) [[unlikely]] { \
      return ::halyard::detail::PassOn{tried.error()};       \
    }                                                        \
  } while (false)

namespace halyard::detail {

/// An object in a message: `buffer "weights"`, or `buffer` if it has no label.
struct Name {
  std::string_view kind;
  std::string_view label;
};

/// Part of a message. It borrows what it is made from, and is two words long, as a function that
/// checks its input builds dozens.
class Piece {
 public:
  Piece(const char* text) : pointer_(text), size_(kCString) {}
  Piece(std::string_view text) : pointer_(text.data()), size_(text.size()) {}
  Piece(const std::string& text) : Piece(std::string_view(text)) {}
  Piece(const Name& name) : pointer_(&name), size_(kName) {}
  Piece(std::unsigned_integral auto number) : integer_(number), size_(kInteger) {}
  Piece(std::floating_point auto number) : real_(number), size_(kReal) {}

  void append_to(std::string& text) const;

 private:
  // In place of a size.
  static constexpr std::size_t kCString = SIZE_MAX;
  static constexpr std::size_t kName = SIZE_MAX - 1;
  static constexpr std::size_t kInteger = SIZE_MAX - 2;
  static constexpr std::size_t kReal = SIZE_MAX - 3;

  union {
    const void* pointer_;
    std::uint64_t integer_;
    double real_;
  };
  std::size_t size_;
};

// Making or passing on an error never throws, which would take cleanup code at each of a thousand
// places. With no memory for its message, it becomes out_of_host_memory().

[[gnu::cold]] Failure copy_of(const Error& error) noexcept;

/// Becomes any Result, out of line as a Failure does.
struct PassOn {
  const Error& error;

  template <class T>
  [[gnu::cold, gnu::noinline]] operator Result<T>() const noexcept {
    return copy_of(error);
  }
};

std::string join(std::initializer_list<Piece> pieces);

[[gnu::cold]] Failure fail(ErrorCode code, std::initializer_list<Piece> message) noexcept;

/// The same error, with where it happened in front.
[[gnu::cold]] Failure fail(std::initializer_list<Piece> place, const Error& error) noexcept;

/// For a call on, or with, a default-constructed or moved-from handle.
[[gnu::cold]] Failure empty_handle(Piece type) noexcept;
[[gnu::cold]] Failure other_device(Name name) noexcept;
/// Ends a message about another device's object. It is empty unless this is a forked child.
const char* fork_hint() noexcept;

/// Such as `a, b, c`, or `none`.
template <class Items, class Text>
std::string listed(const Items& items, Text text) {
  std::string list;
  for (const auto& item : items) {
    if (!list.empty()) list += ", ";
    list += text(item);
  }
  return list.empty() ? "none" : list;
}

}  // namespace halyard::detail
