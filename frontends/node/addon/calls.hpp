#pragma once

#include <array>
#include <span>

#include "functions.hpp"
#include "mailbox.hpp"

namespace halyard::node {

/// A call of a webgpu.h function, as JavaScript writes it. Every argument is a number:
/// - an integer, an enum or a float is itself, and -1 is a 64-bit integer's "whole size";
/// - a handle or a pointer is its address, and so is a struct that is passed by value;
/// - `const void*` is an offset in the bytes that come with the call;
/// - a callback is its token.
struct Call {
  double function;  ///< Its index in functions.inc.
  std::array<double, 7> arguments;
};

struct Caller {
  const Functions& functions;
  Mailbox& mailbox;
  const std::byte* bytes;

  /// Returns the result of the last call: a number, a handle, or a future's id.
  double run(std::span<const Call> calls) const;
};

}  // namespace halyard::node
