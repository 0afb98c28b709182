#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {

/// Whether it is one of the six integer dot products.
bool is_integer_dot(const Module& module, const Instruction& instruction);

/// Writes every integer dot product out as multiplications and additions, and drops what declared
/// them. False if the module declares none, or has one over a vector of no fixed length.
bool make_dots_portable(Editor& editor);

}  // namespace halyard::compiler::spirv
