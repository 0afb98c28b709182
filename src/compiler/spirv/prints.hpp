#pragma once

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// Whether it is a call of GLSL's debugPrintfEXT, or of HLSL's printf.
bool is_print(const Module& module, const Instruction& instruction);

/// A copy in which each such call appends a record to the log of bundle/print_log.hpp.
Result<Binary> with_prints_logged(const Module& module);

}  // namespace halyard::compiler::spirv
