#pragma once

#include "compiler/spirv/binary.hpp"

namespace halyard::compiler::spirv {

/// Carries NonUniform from an index to the pointer or the image that an instruction uses, where
/// Vulkan looks for it. glslang leaves it off the pointer of
/// `buffers[nonuniformEXT(i)].v.length()`, and a driver may then give every invocation the first
/// one's result.
Result<Binary> complete_non_uniform(Binary binary);

}  // namespace halyard::compiler::spirv
