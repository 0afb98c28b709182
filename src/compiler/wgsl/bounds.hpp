#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::wgsl {

/// Whether it has an index into a runtime-sized array that robust access could check instead.
bool can_use_robustness(const spirv::Module& module);

/// naga clamps every index, so that a stray write would land on the last element, and its policy
/// for skipping cannot do atomics. This skips such stores and atomic operations, and makes them and
/// a stray read of a runtime-sized array give zero. If `robust`, the device does that where it can.
void check_bounds(spirv::Editor& editor, bool robust);

}  // namespace halyard::compiler::wgsl
