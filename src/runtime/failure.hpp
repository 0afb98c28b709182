#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "halyard/error.hpp"

/// Returns the error of a Result that has one.
#define HALYARD_TRY(...)                                     \
  do {                                                       \
    if (auto&& tried = (__VA_ARGS__); !tried) [[unlikely]] { \
      return std::unexpected(tried.error());                 \
    }                                                        \
  } while (false)

namespace halyard::detail {

/// An object in a message: `buffer "weights"`, or `buffer` if it has no label.
struct Name {
  std::string_view kind;
  std::string_view label;
};

/// Part of a message.
class Piece {
 public:
  Piece(const char* text) : name_{.kind = text} {}
  Piece(std::string_view text) : name_{.kind = text} {}
  Piece(const std::string& text) : name_{.kind = text} {}
  Piece(Name name) : name_(name) {}
  Piece(std::unsigned_integral auto number) : number_(number), sort_(Sort::integer) {}
  Piece(std::floating_point auto number)
      : number_(std::bit_cast<std::uint64_t>(double{number})), sort_(Sort::real) {}

  void append_to(std::string& text) const;

 private:
  enum class Sort : std::uint8_t { name, integer, real };

  Name name_;
  std::uint64_t number_ = 0;
  Sort sort_ = Sort::name;
};

std::string join(std::initializer_list<Piece> pieces);

[[gnu::cold]] std::unexpected<Error> fail(ErrorCode code, std::initializer_list<Piece> message);

/// The same error, with where it happened in front.
[[gnu::cold]] std::unexpected<Error> fail(std::initializer_list<Piece> place, const Error& error);

/// Its message is short enough to need no memory.
inline std::unexpected<Error> out_of_host_memory() {
  return std::unexpected(Error{ErrorCode::out_of_memory, "no host memory"});
}

/// Every public call that allocates runs inside this, as callers may have exceptions turned off.
template <class Call>
auto guarded(Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return out_of_host_memory();
  }
}

/// For a call on, or with, a default-constructed or moved-from handle.
inline std::unexpected<Error> empty_handle(std::string_view type) {
  return fail(ErrorCode::invalid_argument, {"the ", type, " handle is empty"});
}

inline std::unexpected<Error> other_device(Name name) {
  return fail(ErrorCode::invalid_argument, {name, " belongs to another device"});
}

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
