#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// naga declares every kind of 16-bit storage for any 16-bit type, and a device would need them
/// all.
void remove_idle_capabilities(spirv::Editor& editor);

}  // namespace halyard::compiler::wgsl
