#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {

/// Whether it is one of the six integer dot products.
bool is_integer_dot(const Module& module, const Instruction& instruction);

/// Writes every integer dot product out as multiplications and additions, and drops what declared
/// them. False if the module declares none, or has one over a vector of no fixed length.
bool make_dots_portable(Editor& editor);

/// Writes out only the saturating ones that a device may get otherwise: those whose sum can
/// overflow before the accumulator is added, which SPIR-V leaves undefined, and those with a 64-bit
/// result, which NVIDIA's driver (580) lets wrap. False if the module has none.
bool write_out_unreliable_dots(Editor& editor);

}  // namespace halyard::compiler::spirv
