#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// naga declares the sample mask as one word, and Vulkan requires an array of them.
void make_sample_masks_arrays(spirv::Editor& editor);

}  // namespace halyard::compiler::wgsl
