#pragma once

#include "compiler/spirv/binary.hpp"

namespace halyard::compiler::glsl_es {

/// Whether any operation is `precise`, which GLSL ES has only from version 3.20.
bool has_precise(const spirv::Words& words);

/// With each `fma` as a product and a sum. Version 3.10 has none, and SPIRV-Cross's own stand-in
/// turns `h = fma(h, x, c)` into `h *= x + c`.
spirv::Words without_fma(const spirv::Words& words);

}  // namespace halyard::compiler::glsl_es
