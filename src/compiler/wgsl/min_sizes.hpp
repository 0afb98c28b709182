#pragma once

#include <span>

#include "compiler/spirv/module.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::compiler::wgsl {

/// Raises the minimum size of each binding that ends in a run-time array to hold one element, as
/// WebGPU does: an index cannot be clamped into an empty array.
void require_one_element(const spirv::Module& module, std::span<EntryPoint> entry_points);

}  // namespace halyard::compiler::wgsl
