#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// Skips each store and atomic operation whose index naga has clamped, so that it does not land on
/// the last element. A skipped atomic operation gives zero. naga's own policy for skipping cannot
/// do atomics. Returns whether it changed anything.
bool drop_stray_writes(spirv::Editor& editor);

}  // namespace halyard::compiler::wgsl
