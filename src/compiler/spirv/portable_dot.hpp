#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {

/// Whether it is one of the six integer dot products.
bool is_integer_dot(const Module& module, const Instruction& instruction);

/// Writes every integer dot product out as multiplications and additions, and drops what declared
/// them. False if the module declares none, or has one over a vector of no fixed length.
bool make_dots_portable(Editor& editor);

/// Writes out only the saturating ones with a 64-bit result. NVIDIA's driver (580) lets those wrap.
/// False if the module has none.
bool write_out_wide_saturating_dots(Editor& editor);

}  // namespace halyard::compiler::spirv
