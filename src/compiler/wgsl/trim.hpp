#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// naga declares every kind of 16-bit storage for any 16-bit type, and a device would need them
/// all.
void remove_idle_capabilities(spirv::Editor& editor);

/// A sampler that is named but samples nothing would look like one that does not compare.
void remove_idle_samplers(spirv::Editor& editor);

}  // namespace halyard::compiler::wgsl
