#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// Mends the operations for which naga picks a SPIR-V instruction that promises less than WGSL
/// does, or that is invalid.
void keep_semantics(spirv::Editor& editor);

}  // namespace halyard::compiler::wgsl
