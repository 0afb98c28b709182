#pragma once

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// Carries NonUniform from an index to the pointer or the image that an instruction uses, where
/// Vulkan looks for it. glslang leaves it off the pointer of
/// `buffers[nonuniformEXT(i)].v.length()`, and a driver may then give every invocation the first
/// one's result.
Edited complete_non_uniform(const Module& module);

}  // namespace halyard::compiler::spirv
