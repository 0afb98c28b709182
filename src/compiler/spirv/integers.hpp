#pragma once

#include <cstdint>

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {

/// An integer type, or a vector of them.
struct IntegerType {
  Id scalar = 0;
  std::uint32_t width = 0;
  std::uint32_t count = 1;

  bool is(std::uint32_t bits, std::uint32_t components) const {
    return width == bits && count == components;
  }
};

/// Has no width if `type` is anything else, or zero.
IntegerType integer_type(const Module& module, Id type);
/// The same for the type of a value.
IntegerType integer_type_of(const Module& module, Id value);

/// Writes code that extends one byte of `word`, which has the 32-bit type `type`, to all of it.
Id extract_byte(Editor& editor, Id type, Id word, std::uint32_t index, bool is_signed);

}  // namespace halyard::compiler::spirv
