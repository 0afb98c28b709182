#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// naga gives every array and struct the strides and offsets that a buffer needs, and Vulkan allows
/// none in workgroup memory. This gives that memory twins of those types without them, and converts
/// whole values as they are loaded and stored. The module must be SPIR-V 1.4.
void remove_workgroup_layouts(spirv::Editor& editor);

}  // namespace halyard::compiler::wgsl
