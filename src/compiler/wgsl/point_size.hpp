#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// Has every vertex shader write a point size of 1. WGSL's points are one pixel wide and it has no
/// way to say so, while Vulkan draws points only with a shader that does.
void write_point_size(spirv::Editor& editor);

}  // namespace halyard::compiler::wgsl
